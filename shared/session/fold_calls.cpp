#include <algorithm>
#include <cstdlib>
#include <utility>

#include "call/request.h"
#include "session/fold_parts.h"

namespace aftertrace::session {
namespace {

using record::Kind;

/// How many of the latest calls can still be open, for matching an event that has no call id.
constexpr Index kOpenCalls = 256;

std::string summary_of_input(const FoldContext& step) {
    return call::summary_of(step.client().request(step.head.tool, step.body), step.session.cwd);
}

Index find_by_input(const FoldContext& step) {
    const SharedVector<Call>& calls = step.session.calls;
    const std::string summary = summary_of_input(step);
    for (auto index = static_cast<Index>(calls.size()); index-- > 0 && calls.size() - index <= kOpenCalls;) {
        const Call& call = calls[index];
        if (!call.result.exists() && call.tool == step.head.tool && call.summary == summary) {
            return index;
        }
    }
    return kNone;
}

/// A transcript's call takes the place of the same call imported earlier from a source that has no ids.
Index adopt_call_without_id(const FoldContext& step) {
    constexpr Millis kSameCall = 30 * kSecond;
    std::vector<Index>& calls_without_id = step.memory.calls_without_id;
    if (calls_without_id.empty()) {
        return kNone;
    }
    const std::string summary = summary_of_input(step);
    const auto same = std::find_if(calls_without_id.begin(), calls_without_id.end(), [&](Index index) {
        const Call& call = step.session.calls[index];
        return call.tool == step.head.tool && call.summary == summary &&
               std::abs(call.started - step.head.time) < kSameCall;
    });
    if (same == calls_without_id.end()) {
        return kNone;
    }
    const Index index = *same;
    calls_without_id.erase(same);
    Call& call = step.session.calls.edit(index);
    call = {.id = step.head.call,
            .tool = call.tool,
            .summary = summary,
            .started = step.head.time,
            .input = call.input,
            .agent = agent_of(step),
            .kind = call.kind};
    step.memory.calls.edit(index) = {};
    return index;
}

Index find_or_add(const FoldContext& step) {
    Session& session = step.session;
    const std::string& id = step.head.call;
    const bool closes_a_call = id.empty() && step.head.kind == Kind::Result;
    if (closes_a_call && step.body.has("initiator") && step.memory.last_user_call != kNone) {
        return step.memory.last_user_call;
    }
    Index index = closes_a_call ? find_by_input(step) : find_call(session, id);
    if (index != kNone) {
        return index;
    }
    if (const Index twin = take_twin_of_call(step); twin != kNone) {
        session.call_ids.add(id, twin);
        return twin;
    }
    const bool lacks_id = id.starts_with(record::kMadeUpIdPrefix);
    index = lacks_id || id.empty() ? kNone : adopt_call_without_id(step);
    if (index == kNone) {
        index = static_cast<Index>(session.calls.size());
        session.calls.push_back({.id = id.empty() ? fmt::format("call-{}", index + 1) : id,
                                 .started = step.head.time,
                                 .agent = agent_of(step)});
        step.memory.calls.push_back({});
        await_twin_of_call(step, index);
    }
    if (lacks_id) {
        step.memory.calls_without_id.push_back(index);
    }
    session.call_ids.add(session.calls[index].id, index);
    return index;
}

void settle(const FoldContext& step, Index index) {
    Call& call = step.session.calls.edit(index);
    const CallMemory& known = step.memory.calls[index];
    settle_outcome(call, known.evidence);
    call.input_unknown =
        known.rewritten && !call.extras->requested_input.exists() && !known.evidence.from(Reporter::Hook).given;
}

/// The call that a request for permission is about: the latest like it that was waiting at the time.
void note_permission_request(const FoldContext& step, const EarlyRequest& request) {
    constexpr std::size_t kMaxEarlyRequests = 64;
    const SharedVector<Call>& calls = step.session.calls;
    for (auto index = static_cast<Index>(calls.size()); index-- > 0 && calls.size() - index <= kOpenCalls;) {
        const Call& call = calls[index];
        const bool was_waiting = call.started <= request.time && (call.ended == 0 || call.ended >= request.time);
        if (was_waiting && !call.asked_permission && call.tool == request.tool &&
            step.memory.calls[index].subject_digest == request.subject_digest) {
            step.session.calls.edit(index).asked_permission = true;
            settle(step, index);
            return;
        }
    }
    std::vector<EarlyRequest>& early = step.memory.early_requests;
    if (early.size() == kMaxEarlyRequests) {
        early.erase(early.begin());
    }
    early.push_back(request);
}

void retry_early_requests(const FoldContext& step, const Call& call) {
    const auto could_be_its = [&call](const EarlyRequest& request) { return request.time >= call.started; };
    if (std::ranges::any_of(step.memory.early_requests, could_be_its)) {
        for (const EarlyRequest& request : std::exchange(step.memory.early_requests, {})) {
            note_permission_request(step, request);
        }
    }
}

Index task_named(FoldMemory& memory, std::string_view id) {
    Index index = memory.task_ids.find(id);
    if (index == kNone) {
        index = static_cast<Index>(memory.tasks.size());
        memory.task_ids.add(id, index);
        memory.tasks.push_back({});
    }
    return index;
}

void start_task(const FoldContext& step, Index call, std::string_view id) {
    Task& task = step.memory.tasks.edit(task_named(step.memory, id));
    task.call = call;
    step.session.calls.edit(call).in_background = true;
    step.memory.calls.edit(call).evidence.set(Reporter::TaskEnd, task.end);
}

void link_started_agent(const FoldContext& step, const Call& call, const call::Response& response) {
    if (response.started_agent.empty()) {
        return;
    }
    const Index known = step.memory.agents.find(response.started_agent);
    const bool had_records = known != kNone && step.session.agents[known].has_records;
    const record::Head head{.time = call.started, .agent = response.started_agent};
    Agent& agent = step.session.agents[agent_of({step.session, step.memory, head, {}, step.where})];
    agent.has_records = had_records;
    agent.parent_call = call.id;
    agent.description = agent.description.empty() ? call.summary.str() : agent.description;
    agent.reported_calls = std::max(agent.reported_calls, response.agent_calls);
}

Report report_of(const FoldContext& step, const call::Response& response) {
    Report report{.given = true, .outcome = step.head.outcome.value_or(Outcome::Unknown), .time = step.head.time};
    if (const json::Value* told = step.body.find("ran"); told != nullptr && told->is_bool()) {
        report.ran = told->is_true() ? Ran::Yes : Ran::No;
    } else if (response.ran) {
        report.ran = *response.ran ? Ran::Yes : Ran::No;
    } else {
        report.unsure = told != nullptr;
    }
    return report;
}

void take_report(const FoldContext& step, Index index, const call::Response& response) {
    CallMemory& known = step.memory.calls.edit(index);
    const Reporter live = response.is_repeat ? Reporter::Repeat : Reporter::Hook;
    const Reporter copied = step.body.has("corrects") ? Reporter::Correction : Reporter::Transcript;
    if (const Reporter reporter = step.is_live() ? live : copied; !known.evidence.from(reporter).given) {
        known.evidence.set(reporter, report_of(step, response));
    }
    known.rewritten = known.rewritten || step.body["rewritten"].is_true();
    if (step.body["after_restart"].is_true()) {
        step.session.usage.restarts.push_back(step.head.time);
    }
}

/// Returns whether the result's output is the first, or better than a repeat.
bool take_output(const FoldContext& step, Index index, const call::Response& response) {
    Call& call = step.session.calls.edit(index);
    if (!step.is_live() && (!call.transcript_result.exists() || call.transcript_result.pending)) {
        call.transcript_result = step.where;
    }
    bool& is_repeat = step.memory.calls.edit(index).output_is_repeat;
    if (!step.body.has("output") || (call.result.exists() && (!is_repeat || response.is_repeat))) {
        return false;
    }
    call.result = step.where;
    is_repeat = response.is_repeat;
    return true;
}

void describe_call(const FoldContext& step, Index index) {
    Call& call = step.session.calls.edit(index);
    call.live = call.live || step.is_live();
    call.inherited = !call.live && (call.inherited || step.body.has("inherited_from"));
    call.agent = call.agent == kNone ? agent_of(step) : call.agent;
    if (call.tool.empty() && !step.head.tool.empty()) {
        call.tool = SharedText::pooled(step.head.tool);
        call.kind = step.client().request(call.tool, {}).kind;
    }
    if (const auto initiator = from_name<Initiator>(step.body["initiator"].string())) {
        call.initiator = *initiator;
        step.memory.last_user_call = *initiator == Initiator::User ? index : step.memory.last_user_call;
    }
    // The hook that came before the call dates it best, and then the transcript's line.
    const InputSource known = step.memory.calls[index].input_source;
    if (step.head.kind == Kind::Call && step.is_live() && known != InputSource::Hook) {
        call.started = step.head.time;
    } else if (step.is_live() || known != InputSource::Hook) {
        call.started = std::min(call.started, step.head.time);
    }
}

FoldResult fold_permission_request(const FoldContext& step) {
    if (step.head.call.empty()) {
        const call::Request request = step.client().request(step.head.tool, step.body);
        note_permission_request(step, {step.head.tool, subject_digest(request), step.head.time});
        return {};
    }
    const Index index = find_or_add(step);
    describe_call(step, index);
    step.session.calls.edit(index).asked_permission = true;
    settle(step, index);
    return {.call = index};
}

}  // namespace

FoldResult fold_call(const FoldContext& step) {
    if (step.head.kind == Kind::PermissionRequest) {
        return fold_permission_request(step);
    }
    FoldResult added{.call = find_or_add(step)};
    describe_call(step, added.call);
    const Call& call = step.session.calls.edit(added.call);
    if (step.head.kind == Kind::CallStart) {
        step.memory.calls.edit(added.call).evidence.set_started();
    } else if (step.head.kind == Kind::Call) {
        take_input(step, false, added);
        retry_early_requests(step, call);
    } else {
        call::Response response = step.client().response(call.tool, step.body);
        take_input(step, response.is_repeat, added);
        take_report(step, added.call, response);
        link_started_agent(step, call, response);
        if (!response.background_task.empty()) {
            start_task(step, added.call, response.background_task);
        }
        if (!response.ended_task.empty()) {
            end_task(step, response.ended_task, from_name<Outcome>(response.task_outcome).value_or(Outcome::Unknown));
        }
        if (take_output(step, added.call, response)) {
            added.response = std::move(response);
        }
    }
    settle(step, added.call);
    return added;
}

Index fold_changes(const FoldContext& step) {
    const SharedVector<Call>& calls = step.session.calls;
    Index found = step.head.call.empty() ? kNone : find_call(step.session, step.head.call);
    if (step.head.call.empty()) {
        const Millis started = step.body["call_time"].integer();
        for (auto index = static_cast<Index>(calls.size()); found == kNone && index-- > 0;) {
            found = calls[index].tool == step.head.tool && calls[index].started == started ? index : kNone;
        }
    }
    if (found != kNone) {
        step.session.calls.edit(found).extras.edit().observations.push_back(step.where);
    }
    return found;
}

Index fold_guard(const FoldContext& step) {
    if (step.head.call.empty()) {
        return kNone;
    }
    const Index index = find_or_add(step);
    describe_call(step, index);
    Call& call = step.session.calls.edit(index);
    call.held = call.held || step.head.kind == Kind::Hold;
    if (step.head.kind == Kind::Decision && step.body.has("hold")) {
        call.extras.edit().released = std::max(call.extras->released, step.head.time);
    }
    if (step.head.outcome == Outcome::Denied) {
        step.memory.calls.edit(index).evidence.set(
            Reporter::Guard, {.given = true, .outcome = Outcome::Denied, .ran = Ran::No, .time = step.head.time});
    }
    settle(step, index);
    return index;
}

void end_task(const FoldContext& step, std::string_view task, Outcome outcome) {
    Task& known = step.memory.tasks.edit(task_named(step.memory, task));
    // The first word of its end counts: a task that has finished can still be told to stop.
    if (known.end.given && known.end.time <= step.head.time) {
        return;
    }
    known.end = {.given = true, .outcome = outcome, .time = step.head.time};
    if (known.call != kNone) {
        step.memory.calls.edit(known.call).evidence.set(Reporter::TaskEnd, known.end);
        settle(step, known.call);
    }
}

}  // namespace aftertrace::session

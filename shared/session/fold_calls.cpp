#include <algorithm>
#include <cstdlib>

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
    Index found = kNone;
    for (auto index = static_cast<Index>(calls.size()); index-- > 0 && calls.size() - index <= kOpenCalls;) {
        const Call& call = calls[index];
        if (!call.result.exists() && call.tool == step.head.tool && call.summary == summary) {
            found = index;
            if (!call.asked_permission) {
                break;
            }
        }
    }
    return found;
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
            .kind = call.kind,
            .summary = summary,
            .started = step.head.time,
            .input = step.where,
            .agent = agent_of(step)};
    return index;
}

Index find_or_add(const FoldContext& step) {
    Session& session = step.session;
    const std::string& id = step.head.call;
    const bool closes_a_call = id.empty() && step.head.kind == Kind::Result;
    Index index = closes_a_call ? find_by_input(step) : find_call(session, id);
    if (index != kNone) {
        return index;
    }
    const bool lacks_id = id.starts_with(record::kMadeUpIdPrefix);
    index = lacks_id || id.empty() ? kNone : adopt_call_without_id(step);
    if (index == kNone) {
        index = static_cast<Index>(session.calls.size());
        session.calls.push_back({.id = id.empty() ? fmt::format("call-{}", index + 1) : id,
                                 .started = step.head.time,
                                 .agent = agent_of(step)});
    }
    if (lacks_id) {
        step.memory.calls_without_id.push_back(index);
    }
    session.call_ids.add(session.calls[index].id, index);
    return index;
}

/// With no better sign, an error after a permission request, and no word of the call running, is the refusal.
bool looks_refused(const Call& call, Outcome outcome, Certainty certainty) {
    const bool unexplained = (certainty == Certainty::Repeat && outcome == Outcome::Unknown) ||
                             (certainty == Certainty::Transcript && outcome == Outcome::Failed);
    return unexplained && call.asked_permission && call.certainty < Certainty::Hook;
}

/// An old transcript flags every error alike, so it does not overrule a hook that knew which kind it was.
bool is_vaguer(const Call& call, Outcome outcome) {
    const bool knew_the_kind = call.outcome == Outcome::Denied || call.outcome == Outcome::Cancelled;
    return outcome == Outcome::Failed && call.certainty == Certainty::Hook && knew_the_kind;
}

void settle_outcome(Call& call, Outcome reported, Certainty certainty) {
    const Outcome outcome = looks_refused(call, reported, certainty) ? Outcome::Denied : reported;
    if (certainty > call.certainty && !is_vaguer(call, outcome)) {
        call.outcome = outcome;
        call.certainty = certainty;
    }
}

Certainty certainty_of(const FoldContext& step, const call::Response& response) {
    if (!step.is_live()) {
        return Certainty::Transcript;
    }
    return response.is_repeat ? Certainty::Repeat : Certainty::Hook;
}

/// Returns whether the result's output is the first, or better than the one before.
bool take_result(const FoldContext& step, Call& call, Certainty certainty) {
    const bool is_better = certainty == Certainty::Hook && call.certainty == Certainty::Repeat;
    const bool first_output = step.body.has("output") && (!call.result.exists() || is_better);
    if (first_output) {
        call.result = step.where;
    }
    if (!step.is_live() && (!call.transcript_result.exists() || call.transcript_result.pending)) {
        call.transcript_result = step.where;
    }
    if (call.ended == 0) {
        call.ended = std::max(step.head.time, call.started);
    }
    settle_outcome(call, step.head.outcome.value_or(Outcome::Unknown), certainty);
    return first_output;
}

void link_started_agent(const FoldContext& step, const Call& call, const std::string& id) {
    if (id.empty()) {
        return;
    }
    const record::Head head{.time = call.started, .agent = id};
    Agent& agent = step.session.agents[agent_of({step.session, step.memory, head, step.body, step.where})];
    agent.parent_call = call.id;
    agent.description = agent.description.empty() ? call.summary : agent.description;
}

}  // namespace

FoldResult fold_call(const FoldContext& step) {
    if (step.head.kind == Kind::PermissionRequest) {
        const Index asked = step.head.call.empty() ? find_by_input(step) : find_call(step.session, step.head.call);
        if (asked != kNone) {
            step.session.calls.edit(asked).asked_permission = true;
        }
        return {.call = asked};
    }
    FoldResult added{.call = find_or_add(step)};
    Call& call = step.session.calls.edit(added.call);
    call.live = call.live || step.is_live();
    call.inherited = !call.live && (call.inherited || step.body.has("inherited_from"));
    if (call.tool.empty()) {
        call.tool = step.head.tool;
        call.kind = step.client().request(call.tool, {}).kind;
    }
    if (step.head.kind == Kind::Call) {
        call.started = call.live && !step.is_live() ? call.started : std::min(call.started, step.head.time);
    }
    if (!call.input.exists() && step.body.has("input")) {
        call.input = step.where;
        added.request = step.client().request(call.tool, step.body);
        call.summary = call::summary_of(*added.request, step.session.cwd);
    }
    if (step.head.kind == Kind::Result) {
        call::Response response = step.client().response(call.tool, step.body);
        link_started_agent(step, call, response.started_agent);
        if (take_result(step, call, certainty_of(step, response))) {
            added.response = std::move(response);
        }
    }
    return added;
}

Index fold_guard(const FoldContext& step) {
    const Index index = find_call(step.session, step.head.call);
    if (index == kNone) {
        return kNone;
    }
    Call& call = step.session.calls.edit(index);
    call.held = call.held || step.head.kind == Kind::Hold;
    if (step.head.outcome == Outcome::Denied) {
        settle_outcome(call, Outcome::Denied, Certainty::Guard);
        call.ended = std::max(step.head.time, call.started);
    }
    return index;
}

}  // namespace aftertrace::session

#include "session/fold.h"

#include <algorithm>
#include <cstdlib>

#include "base/path.h"
#include "base/unicode.h"
#include "call/request.h"
#include "session/fold_parts.h"

namespace aftertrace::session {
namespace {

using record::Kind;

void fill(std::string& field, const json::Value& value) {
    if (field.empty()) {
        field = one_line(value.string(), call::kSummaryColumns);
    }
}

void keep_earliest(Millis& moment, Millis candidate) {
    if (candidate != 0 && (moment == 0 || candidate < moment)) {
        moment = candidate;
    }
}

void note_place_and_time(const FoldContext& step) {
    Session& session = step.session;
    ++session.records;
    if (session.client.empty()) {
        session.client = step.head.client;
    }
    session.witnessed_records += step.is_live() ? 1U : 0U;
    if (const std::string_view transcript = step.body["transcript_path"].string(); transcript.starts_with('/')) {
        session.transcript = transcript;
    }
    if (step.head.kind == Kind::Cursor) {
        return;
    }
    const std::string_view cwd = step.body["cwd"].string();
    if (!cwd.empty() && (session.cwd.empty() || step.head.time < session.started)) {
        session.cwd = resolve_path("", cwd);
    }
    keep_earliest(session.started, step.head.time);
    session.last_activity = std::max(session.last_activity, step.head.time);
    if (step.is_live() && step.head.kind != Kind::Process && step.head.kind != Kind::Gap) {
        session.ended = step.head.kind == Kind::SessionEnd || step.head.kind == Kind::RunEnd;
    }
}

/// The same prompt from the other source, or from a second hook.
Index twin_of_prompt(const FoldContext& step, const Message& prompt) {
    constexpr Millis kSamePrompt = 30 * kMinute;  // a queued prompt waits for the turn before it
    const SharedVector<Message>& prompts = step.session.prompts;
    if (prompt.live && !prompts.empty() && prompts.back().live && prompts.back().summary == prompt.summary &&
        prompt.time - prompts.back().time < kEchoWindow &&
        (step.session.calls.empty() || step.session.calls.back().started <= prompts.back().time)) {
        return static_cast<Index>(prompts.size() - 1);
    }
    std::vector<Index>& unpaired = step.memory.unpaired_prompts;
    auto nearest = unpaired.end();
    Millis distance = prompt.live ? kEchoWindow : kSamePrompt;
    for (auto candidate = unpaired.begin(); candidate != unpaired.end(); ++candidate) {
        const Message& other = prompts[*candidate];
        if (other.live != prompt.live && other.summary == prompt.summary &&
            std::abs(other.time - prompt.time) < distance) {
            distance = std::abs(other.time - prompt.time);
            nearest = candidate;
        }
    }
    if (nearest == unpaired.end()) {
        return kNone;
    }
    const Index twin = *nearest;
    unpaired.erase(nearest);
    return twin;
}

/// Returns whether it was new.
bool fold_message(const FoldContext& step) {
    constexpr std::size_t kMaxUnpaired = 1024;
    Message message{.id = std::string(step.body["line"].string()),
                    .summary = one_line(step.body["text"].string(), call::kSummaryColumns),
                    .time = step.head.time,
                    .record = step.where,
                    .agent = agent_of(step),
                    .live = step.is_live(),
                    .inherited = step.body.has("inherited_from")};
    if (!message.id.empty()) {
        if (step.memory.messages.find(message.id) != kNone) {
            return false;
        }
        step.memory.messages.add(message.id, 0);
    }
    if (step.head.kind == Kind::Message) {
        step.session.messages.push_back(std::move(message));
        return true;
    }
    if (twin_of_prompt(step, message) != kNone) {
        return false;
    }
    std::vector<Index>& unpaired = step.memory.unpaired_prompts;
    if (unpaired.size() == kMaxUnpaired) {
        unpaired.erase(unpaired.begin());
    }
    unpaired.push_back(static_cast<Index>(step.session.prompts.size()));
    step.session.prompts.push_back(std::move(message));
    return true;
}

void fold_agent(const FoldContext& step) {
    // Compaction ends as if it were a subagent, with no start.
    if (step.head.agent.empty() ||
        (step.head.kind == Kind::AgentStop && step.memory.agents.find(step.head.agent) == kNone)) {
        return;
    }
    Agent& agent = step.session.agents[agent_of(step)];
    fill(agent.description, step.body["description"]);
    fill(agent.parent_call, step.body["parent_call"]);
}

void fold_response(const FoldContext& step) {
    Usage& usage = step.session.usage;
    const std::string_view id = step.body["response"].string();
    Response response{hash_id(id), step.head.time, charges_from(step.body), agent_of(step),
                      step.body.has("inherited_from")};
    if (response.inherited) {
        step.session.forked_from = step.body["inherited_from"].string();
        step.session.inherited_until = std::max(step.session.inherited_until, response.time);
    }
    if (const Index known = id.empty() ? kNone : usage.response_ids.find(id); known == kNone) {
        if (!id.empty()) {
            usage.response_ids.add(id, static_cast<Index>(usage.responses.size()));
        }
        usage.responses.push_back(std::move(response));
    } else if (total_tokens(response.charges) > total_tokens(usage.responses[known].charges)) {
        usage.responses.edit(known).charges = std::move(response.charges);
    }
}

void fold_running_total(const FoldContext& step) {
    Usage& usage = step.session.usage;
    RunningTotal total{step.head.time, charges_from(step.body)};
    if (step.body.has("reported_usd")) {
        usage.reported_usd = step.body["reported_usd"].number();
    } else if (usage.totals.empty() || total.time > usage.totals.back().time ||
               total_tokens(total.charges) > total_tokens(usage.totals.back().charges)) {
        usage.totals.push_back(std::move(total));
    }
}

void fold_cursor(const FoldContext& step) {
    keep_earliest(step.session.opened, parse_rfc3339(step.body["opened"].string()).value_or(0));
    const std::int64_t bad_lines = step.body["bad_lines"].integer();
    if (bad_lines == 0) {
        return;
    }
    SharedVector<Mark>& marks = step.session.marks;
    if (step.memory.bad_lines_mark == kNone) {
        step.memory.bad_lines_mark = static_cast<Index>(marks.size());
        marks.push_back({.kind = MarkKind::Gap, .time = step.session.last_activity, .record = step.where});
    }
    marks.edit(step.memory.bad_lines_mark).text = fmt::format("transcript lines that could not be read: {}", bad_lines);
}

void fold_run_start(const FoldContext& step) {
    std::vector<std::string> words;
    for (const json::Value& word : step.body["argv"].items()) {
        words.emplace_back(word.string());
    }
    step.session.is_run = true;
    step.session.command = one_line(command_line(words), call::kSummaryColumns);
}

template <class Item, class Time>
void mark_until(SharedVector<Item>& items, Time Item::*time, Millis until) {
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (const Item& item = items[index]; !item.inherited && !item.live && item.*time <= until) {
            items.edit(index).inherited = true;
        }
    }
}

}  // namespace

Index agent_of(const FoldContext& step) {
    if (step.head.agent.empty()) {
        return kNone;
    }
    Index index = step.memory.agents.find(step.head.agent);
    if (index == kNone) {
        index = static_cast<Index>(step.session.agents.size());
        step.memory.agents.add(step.head.agent, index);
        step.session.agents.push_back({.id = step.head.agent});
    }
    Agent& agent = step.session.agents[index];
    fill(agent.type, step.body["agent_type"]);
    keep_earliest(agent.started, step.head.time);
    agent.ended = std::max(agent.ended, step.head.time);
    return index;
}

FoldResult fold(Session& session, FoldMemory& memory, const record::Record& record, const RecordRef& where) {
    const FoldContext step{session, memory, record.head, record.body, where};
    note_place_and_time(step);
    FoldResult added;
    switch (record.head.kind) {
        case Kind::Call:
        case Kind::Result:
        case Kind::PermissionRequest:
            return fold_call(step);
        case Kind::Prompt:
        case Kind::Message:
            return {.message = fold_message(step)};
        case Kind::AgentStart:
        case Kind::AgentStop:
            fold_agent(step);
            return {};
        case Kind::Usage:
            fold_response(step);
            return {};
        case Kind::UsageTotal:
            fold_running_total(step);
            return {};
        case Kind::Cursor:
            fold_cursor(step);
            return {};
        case Kind::Process:
            added.call = record.head.call.empty() ? kNone : find_call(session, record.head.call);
            fold_processes(session.processes, record, added.call);
            return added;
        case Kind::Hold:
        case Kind::Decision:
            added.call = fold_guard(step);
            break;
        case Kind::RunStart:
            fold_run_start(step);
            break;
        case Kind::SessionStart:
            // A fork's transcript may begin with copied lines, but its hook fires when it really begins.
            if (record.body["source"].string() == "fork") {
                session.forked_at = record.head.time;
            }
            break;
        default:
            break;
    }
    fold_mark(step, added.call);
    return added;
}

void mark_inherited(Session& session) {
    if (session.inherited_until != 0) {
        mark_until(session.calls, &Call::started, session.inherited_until);
        mark_until(session.prompts, &Message::time, session.inherited_until);
        mark_until(session.messages, &Message::time, session.inherited_until);
    }
}

}  // namespace aftertrace::session

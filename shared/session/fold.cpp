#include "session/fold.h"

#include <algorithm>
#include <utility>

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

void note_workspace(const FoldContext& step, const json::Value& told) {
    Workspace& workspace = step.session.workspace;
    FoldMemory& memory = step.memory;
    // Where it began counts, and a hook knew that better than the disk does at an import.
    const bool is_first_hook = step.is_live() && (memory.workspace_time == 0 || step.head.time < memory.workspace_time);
    memory.workspace_time = is_first_hook ? step.head.time : memory.workspace_time;
    for (const auto& [key, folder] : {std::pair("home", &workspace.home), std::pair("project", &workspace.project),
                                      std::pair("tree", &workspace.tree)}) {
        if (told[key].string().starts_with('/') && (is_first_hook || folder->empty())) {
            *folder = resolve_path("", told[key].string());
        }
    }
    if (told.has("branch") && step.head.time >= memory.branch_time) {
        workspace.branch = one_line(told["branch"].string(), call::kSummaryColumns);
        memory.branch_time = step.head.time;
    }
    for (const json::Value& added : told["added"].items()) {
        std::string folder = resolve_path("", added.string());
        if (folder.starts_with('/') && std::ranges::find(workspace.added, folder) == workspace.added.end()) {
            workspace.added.push_back(std::move(folder));
        }
    }
}

/// Whether the session has ended, or waits for its person, by the latest record that a hook made.
void note_state(const FoldContext& step) {
    const Kind kind = step.head.kind;
    if (!step.is_live() || kind == Kind::Process || kind == Kind::Gap || step.head.time < step.memory.state_time) {
        return;
    }
    step.memory.state_time = step.head.time;
    step.session.ended = kind == Kind::SessionEnd || kind == Kind::RunEnd;
    if (kind != Kind::Settings && kind != Kind::Event && kind != Kind::AgentStop) {
        step.session.waiting = kind == Kind::Stop || kind == Kind::PermissionRequest ||
                               step.body["mark"].string() == name_of(MarkKind::Interrupt);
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
    if (const json::Value* workspace = step.body.find("workspace")) {
        note_workspace(step, *workspace);
    }
    if (step.head.kind == Kind::Cursor || step.head.kind == Kind::About) {
        return;
    }
    const std::string_view cwd = step.body["cwd"].string();
    if (!cwd.empty() && (session.cwd.empty() || step.head.time < step.memory.cwd_time)) {
        session.cwd = resolve_path("", cwd);
        step.memory.cwd_time = step.head.time;
    }
    keep_earliest(session.started, step.head.time);
    session.last_activity = std::max(session.last_activity, step.head.time);
    note_state(step);
}

void fold_about(const FoldContext& step) {
    FoldMemory& memory = step.memory;
    step.session.usage.known_missing = step.session.usage.known_missing || step.body["usage_missing"].is_true();
    if (const std::string_view parent = step.body["forked_from"].string(); !parent.empty()) {
        step.session.forked_from = parent;
    }
    const bool by_owner = step.body["named_by"].string() == "owner";
    if (step.body.has("title") &&
        std::pair(by_owner, step.head.time) >= std::pair(memory.named_by_owner, memory.name_time)) {
        step.session.name = one_line(step.body["title"].string(), call::kSummaryColumns);
        memory.named_by_owner = by_owner;
        memory.name_time = step.head.time;
    }
}

void fold_session_start(const FoldContext& step) {
    const std::string_view source = step.body["source"].string();
    // A fork's transcript may begin with copied lines, but its hook fires when it really begins.
    if (source == "fork") {
        step.session.forked_at = step.head.time;
    } else if (source == "resume") {
        step.session.usage.restarts.push_back(step.head.time);
    }
}

void fold_agent(const FoldContext& step) {
    // Compaction ends as if it were a subagent, with no start and no type.
    const bool is_nameless_stop = step.head.kind == Kind::AgentStop && step.body["agent_type"].string().empty();
    if (step.head.agent.empty() || (is_nameless_stop && step.memory.agents.find(step.head.agent) == kNone)) {
        return;
    }
    Agent& agent = step.session.agents[agent_of(step)];
    fill(agent.description, step.body["description"]);
    fill(agent.parent_call, step.body["parent_call"]);
    agent.relayed = agent.relayed || step.body["relayed"].is_true();
}

void fold_cursor(const FoldContext& step) {
    keep_earliest(step.session.opened, parse_rfc3339(step.body["opened"].string()).value_or(0));
    const std::int64_t bad_lines = step.body["bad_lines"].integer();
    Mark& gap = step.session.unreadable_lines;
    if (gap.text.empty()) {
        gap = {.kind = MarkKind::Gap, .time = step.session.last_activity, .record = step.where};
    }
    gap.text = bad_lines == 0 ? "" : fmt::format("transcript lines that could not be read: {}", bad_lines);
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

void mark_missing_agents(Session& session) {
    std::vector<std::int64_t> recorded(session.agents.size());
    for (const Call& call : session.calls) {
        if (call.agent != kNone) {
            ++recorded[call.agent];
        }
    }
    for (Index index = 0; index < session.agents.size(); ++index) {
        const Agent& agent = session.agents[index];
        const Index parent = find_call(session, agent.parent_call);
        const std::int64_t missing = agent.reported_calls - recorded[index];
        if (parent == kNone || session.calls[parent].inherited || (agent.has_records && missing <= 0)) {
            continue;
        }
        std::string text = missing > 0
                               ? fmt::format("{} of a subagent's {} calls are missing: its transcript was not found",
                                             missing, agent.reported_calls)
                               : "a subagent's work is missing: its transcript was not found";
        session.marks.push_back(
            {.kind = MarkKind::Gap, .time = session.calls[parent].started, .text = std::move(text), .call = parent});
        session.usage.known_missing = true;
    }
}

}  // namespace

bool is_new_line(const FoldContext& step, std::string_view part) {
    const std::string_view line = step.body["line"].string();
    if (line.empty()) {
        return true;
    }
    const std::string key = fmt::format("{} {} {}", name_of(step.head.kind), line, part);
    const bool is_new = step.memory.lines.find(key) == kNone;
    if (is_new) {
        step.memory.lines.add(key, 0);
    }
    return is_new;
}

std::uint64_t digest_of(const json::Value& value) {
    constexpr std::uint64_t kMix = 0x9E3779B97F4A7C15;
    std::uint64_t digest = hash_id(value.is_number() ? value.spelling() : value.string()) + (value.is_true() ? 1U : 0U);
    for (const json::Value& item : value.items()) {
        digest = digest * kMix + digest_of(item);
    }
    for (const json::Member& member : value.members()) {
        digest += (hash_id(member.key) ^ digest_of(member.value)) * kMix;
    }
    return digest;
}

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
    agent.has_records = true;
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
        case Kind::CallStart:
        case Kind::Result:
        case Kind::PermissionRequest:
            return fold_call(step);
        case Kind::Prompt:
        case Kind::Message:
        case Kind::Thinking:
            return {.message = fold_message(step)};
        case Kind::Mark:
            return {.message = fold_mark(step, kNone)};
        case Kind::Context:
            return {.context = is_new_line(step, record.body["path"].string())};
        case Kind::Changes:
            return {.call = fold_changes(step)};
        case Kind::About:
            fold_about(step);
            return {};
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
            fold_session_start(step);
            break;
        default:
            break;
    }
    fold_mark(step, added.call);
    return added;
}

void finish(Session& session) {
    if (session.inherited_until != 0) {
        mark_until(session.calls, &Call::started, session.inherited_until);
        mark_until(session.prompts, &Message::time, session.inherited_until);
        mark_until(session.messages, &Message::time, session.inherited_until);
        mark_until(session.thoughts, &Message::time, session.inherited_until);
    }
    if (!session.unreadable_lines.text.empty()) {
        session.marks.push_back(std::exchange(session.unreadable_lines, {}));
        session.usage.known_missing = true;
    }
    mark_missing_agents(session);
}

}  // namespace aftertrace::session

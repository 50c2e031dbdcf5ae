#include <optional>
#include <set>

#include "base/text.h"
#include "clients/claude_code/client.h"
#include "clients/claude_code/outcomes.h"

namespace aftertrace::clients::claude_code {
namespace {

using call::Action;

std::set<std::string_view> paths_in(const json::Value& list) {
    std::set<std::string_view> paths;
    for (const json::Value& item : list.items()) {
        paths.insert(item.string());
    }
    return paths;
}

std::vector<call::NamedFile> reported_changes(std::string_view tool, const json::Value& body) {
    std::vector<call::NamedFile> changes;
    const auto add = [&changes](std::string_view path, Action action) {
        if (!path.empty()) {
            changes.push_back({std::string(path), action});
        }
    };
    const json::Value& output = body["output"];
    if (tool == "Write" && output["type"].string() == "create") {
        add((output.has("filePath") ? output["filePath"] : body["input"]["file_path"]).string(), Action::Created);
    }
    const json::Value& diff = output["bashEditDiff"];
    const std::set<std::string_view> created = paths_in(diff["createdFiles"]);
    const std::set<std::string_view> deleted = paths_in(diff["deletedFiles"]);
    for (const std::string_view path : paths_in(diff["changedFiles"])) {
        if (!created.contains(path) && !deleted.contains(path)) {
            add(path, Action::Modified);
        }
    }
    for (const std::string_view path : created) {
        add(path, Action::Created);
    }
    for (const std::string_view path : deleted) {
        add(path, Action::Deleted);
    }
    return changes;
}

std::string allowed_by(const json::Value& permission) {
    if (permission["decision"].string() != "accept") {
        return {};
    }
    const std::string_view source = permission["source"].string();
    const std::string_view reason = permission["reasonType"].string();
    if (source.starts_with("user")) {
        return source.ends_with("permanent") ? "the user, for good" : "the user";
    }
    if (reason == "rule") {
        const std::string_view rules = permission["ruleSource"].string();
        return rules.empty() ? "a rule" : fmt::format("a rule ({})", rules);
    }
    if (reason == "mode") {
        return "the permission mode";
    }
    if (source == "hook" || reason == "hook") {
        return "a hook";
    }
    return reason.empty() ? std::string(source) : fmt::format("{} ({})", source, reason);
}

std::string_view allowing_rule(const json::Value& permission, std::string_view allowed) {
    constexpr std::pair<std::string_view, std::string_view> kRuleSources[] = {
        {"cliArg", "a rule given on the command line"},
        {"flagSettings", "a rule in the settings given on the command line"},
        {"userSettings", "a rule in the user's settings"},
        {"projectSettings", "a rule in the project's settings"},
        {"localSettings", "a rule in the project's local settings"},
        {"policySettings", "a rule in the managed settings"},
        {"command", "a rule of a slash command or skill"},
        {"session", "a rule added during the session"}};
    for (const auto& [source, words] : kRuleSources) {
        if (allowed.starts_with("a rule") && permission["ruleSource"].string() == source) {
            return words;
        }
    }
    return {};
}

std::string_view feedback_in(std::string_view output) {
    // A subagent is told in other words.
    if (!output.starts_with("The user doesn't want to proceed") && !output.starts_with("Permission for this tool")) {
        return {};
    }
    for (const std::string_view lead : {" user said:", "reason for the rejection:"}) {
        if (const std::size_t at = output.find(lead); at != std::string_view::npos) {
            return trim(output.substr(at + lead.size()));
        }
    }
    return {};
}

void read_removed_worktree(const json::Value& output, call::Response& response) {
    const std::string_view path = output["worktreePath"].string();
    if (path.empty() || !output["removed"].is_true()) {
        return;
    }
    response.changes.push_back({.path = std::string(path), .action = Action::Deleted, .recursive = true});
    const std::int64_t files = output["discardedFiles"].integer();
    const std::int64_t commits = output["discardedCommits"].integer();
    if (files > 0 || commits > 0) {
        response.discarded = fmt::format("the worktree {} (uncommitted files: {}, commits: {})", path, files, commits);
    }
}

std::string_view started_task(std::string_view tool, const json::Value& output) {
    if (output["status"].string() == "async_launched") {
        return output[output.has("taskId") ? "taskId" : "agentId"].string();
    }
    return output[tool == "Monitor" ? "taskId" : "backgroundTaskId"].string();
}

/// The agent can also ask after a task, or stop it.
void read_task_end(std::string_view tool, const json::Value& output, call::Response& response) {
    std::optional<record::Outcome> outcome;
    std::string_view task;
    if (is_one_of(tool, {"TaskStop", "KillShell", "KillBash"})) {
        task = output[output.has("task_id") ? "task_id" : "shell_id"].string();
        outcome = record::Outcome::Cancelled;
    } else if (is_one_of(tool, {"TaskOutput", "BashOutput"})) {
        const json::Value& state = output.has("task") ? output["task"] : output;
        task = state[state.has("task_id") ? "task_id" : "shellId"].string();
        outcome = outcome_of_task(state["status"].string());
    }
    if (outcome) {
        response.ended_task = task;
        response.task_outcome = name_of(*outcome);
    }
}

}  // namespace

call::Response ClaudeCode::response(std::string_view tool, const json::Value& body) const {
    const json::Value& output = body["output"];
    call::Response response{.changes = reported_changes(tool, body),
                            .allowed_by = allowed_by(body["permission"]),
                            .feedback = std::string(feedback_in(output.string())),
                            .is_repeat = body["event"].string() == kBatchEvent};
    response.allowing_rule = allowing_rule(body["permission"], response.allowed_by);
    if (body["sandboxed"].is_bool()) {
        response.sandboxed = body["sandboxed"].is_true();
    }
    if (body["duration_ms"].is_number()) {
        response.ran_for = body["duration_ms"].integer();
    }
    if (output["interrupted"].is_true() || body["is_interrupt"].is_true()) {
        response.ran = true;
    } else if (failed_validation(output.string())) {
        response.ran = false;
    }
    // What an MCP server returns is its own affair, whatever the members are called.
    if (tool.starts_with(kMcpPrefix)) {
        return response;
    }
    response.started_agent = output["agentId"].string();
    response.agent_calls = output["totalToolUseCount"].integer();
    response.background_task = started_task(tool, output);
    read_task_end(tool, output, response);
    if (tool == "ExitWorktree") {
        read_removed_worktree(output, response);
    }
    return response;
}

}  // namespace aftertrace::clients::claude_code

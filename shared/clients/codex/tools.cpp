#include "base/text.h"
#include "clients/codex/cell.h"
#include "clients/codex/client.h"
#include "clients/codex/patch.h"
#include "clients/decoding.h"

namespace aftertrace::clients::codex {
namespace {

using call::ToolKind;

void decode_patch(const json::Value& input, call::Request& request) {
    for (PatchedFile& patched : patched_files(request.tool, input)) {
        request.files.push_back(std::move(patched.file));
    }
}

void note_escalation(const json::Value& arguments, call::Request& request) {
    if (arguments["sandbox_permissions"].string() == "require_escalated") {
        request.leaves_sandbox = "sandbox_permissions: require_escalated";
        request.leaving_needs_approval = true;
    }
}

/// Only an older rollout keeps a cell as a call. The commands that it spells out stand for it, but it can do more.
void decode_cell(std::string_view code, call::Request& request) {
    std::vector<std::string> commands;
    std::string script;
    for (const CellCall& inner : calls_in_cell(code)) {
        const std::string_view command = inner.argument[inner.tool == "exec_command" ? "cmd" : "command"].string();
        if (command.empty() || !is_one_of(inner.tool, {"exec_command", "shell_command"})) {
            continue;
        }
        const json::Value* folder = inner.argument.find("workdir");
        script += "(";
        if (folder != nullptr) {
            script += fmt::format("cd {}\n", folder->is_string() ? shell_quote(folder->string()) : "\"$workdir\"");
        }
        script.append(command).append("\n)\n");
        commands.emplace_back(command);
        note_escalation(inner.argument, request);
    }
    request.kind = ToolKind::Shell;
    request.subject = commands.empty() ? std::string(code) : join(commands, "; ");
    request.script = {std::move(script)};
    request.has_unknown_effects = true;
}

void decode_tool(const json::Value& input, call::Request& request) {
    const std::string_view tool = request.tool;
    if (is_one_of(tool, {kShellTool, kTypingTool})) {
        request.kind = ToolKind::Shell;
        request.script = {request.subject};
        // What is typed goes to a program that need not be a shell.
        request.has_unknown_effects = tool == kTypingTool;
        note_escalation(input, request);
        decode_patch(input, request);
    } else if (tool == kPatchTool) {
        request.kind = ToolKind::Edit;
        decode_patch(input, request);
        if (!request.files.empty()) {
            const std::size_t others = request.files.size() - 1;
            request.subject = request.files.front().path + (others == 0 ? "" : fmt::format(" and {} more", others));
            request.subject_is_path = true;
        }
    } else if (tool == kCellTool) {
        decode_cell(input["code"].string(), request);
    } else if (tool == "view_image") {
        request.kind = ToolKind::Read;
        request.files.push_back({std::string(input["path"].string())});
    } else if (tool == "web_search") {
        request.kind = ToolKind::Fetch;
        request.addresses.emplace_back(input["url"].string());
    } else if (tool.ends_with("spawn_agent")) {
        request.kind = ToolKind::Agent;
    }
}

}  // namespace

call::Request Codex::request(std::string_view tool, const json::Value& body) const {
    const json::Value& input = body["input"];
    call::Request request{.tool = std::string(tool),
                          .cwd = std::string(body["cwd"].string()),
                          .permission_mode = std::string(body["permission_mode"].string())};
    if (tool.starts_with(kMcpPrefix)) {
        decode_mcp_call(tool.substr(kMcpPrefix.size()), "__", input, request);
        return request;
    }
    choose_subject(input, {"command", "chars", "path", "url", "query", "task_name", "message"}, request);
    decode_tool(input, request);
    if (std::string subject = call::subject_of(dialogue(tool, input, {})); !subject.empty()) {
        request.subject = std::move(subject);
    }
    return request;
}

call::Response Codex::response(std::string_view /*tool*/, const json::Value& body) const {
    // A patch changes just the files that it names, and a subagent's start has a record of its own.
    return {.sandboxed = body["sandboxed"].is_false() ? std::optional(false) : std::nullopt};
}

std::string Codex::identity_of(std::string_view tool, const json::Value& input) const {
    if (tool == kTodoTool) {
        std::string steps;
        for (const json::Value& step : input["plan"].items()) {
            steps.append(step["status"].string()).append(" ").append(step["step"].string()).append("\n");
        }
        return steps;
    }
    return std::string(is_one_of(tool, {kShellTool, kPatchTool}) ? trim(input["command"].string()) : "");
}

}  // namespace aftertrace::clients::codex

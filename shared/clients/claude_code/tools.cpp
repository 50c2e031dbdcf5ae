#include "base/text.h"
#include "base/word_list.h"
#include "clients/claude_code/client.h"
#include "clients/decoding.h"

namespace aftertrace::clients::claude_code {
namespace {

using call::Action;
using call::ToolKind;

struct Tool {
    std::string_view names;
    ToolKind kind;
    std::string_view path_key;  ///< for one that works on a single file
};

constexpr Tool kTools[] = {
    {"Bash PowerShell Monitor", ToolKind::Shell},
    {"Read", ToolKind::Read, "file_path"},
    {"NotebookRead", ToolKind::Read, "notebook_path"},
    {"Edit MultiEdit", ToolKind::Edit, "file_path"},
    {"NotebookEdit", ToolKind::Edit, "notebook_path"},
    {"Write", ToolKind::Write, "file_path"},
    {"Grep Glob LS", ToolKind::Search},
    {"WebFetch WebSearch", ToolKind::Fetch},
    {"Agent Task", ToolKind::Agent},
};

void collect_strings(const json::Value& value, std::vector<std::string>& strings) {
    if (value.is_string()) {
        strings.emplace_back(value.string());
    }
    for (const json::Value& item : value.items()) {
        collect_strings(item, strings);
    }
    for (const json::Member& member : value.members()) {
        collect_strings(member.value, strings);
    }
}

void decode_shell(const json::Value& input, call::Request& request) {
    const auto dialect = request.tool == "PowerShell" ? call::Dialect::PowerShell : call::Dialect::Posix;
    request.script = {std::string(input["command"].string()), dialect};
    if (request.tool == "Monitor") {
        collect_strings(input["ws"], request.texts_with_urls);
    }
    const json::Value& domains = input["allowed_domains"];
    if (!domains.items().empty() || !is_one_of(trim(domains.string()), {"", "[]"})) {
        std::string& listed = request.extra_hosts.emplace(domains.string());
        for (const json::Value& domain : domains.items()) {
            listed.append(listed.empty() ? "" : ", ").append(domain.string());
        }
    }
}

void decode_known_tool(const Tool& tool, const json::Value& input, call::Request& request) {
    request.kind = tool.kind;
    if (!tool.path_key.empty()) {
        request.files.push_back({std::string(input[tool.path_key].string()),
                                 tool.kind == ToolKind::Read ? Action::Read : Action::Modified});
    } else if (tool.kind == ToolKind::Shell) {
        decode_shell(input, request);
    } else if (tool.kind == ToolKind::Fetch) {
        request.addresses.emplace_back(request.tool == "WebFetch" ? input["url"].string() : "");
    } else if (tool.kind == ToolKind::Search) {
        request.pattern = input["pattern"].string();
        if (request.tool == "Grep") {
            request.files.push_back(searched_files(input["path"].string(), input["glob"].string()));
        }
    }
}

void decode_rare_tool(const json::Value& input, call::Request& request) {
    if (request.tool == "CronCreate") {
        if (input["durable"].is_true()) {
            request.files.push_back({".claude/scheduled_tasks.json", Action::Modified});
        }
        return;
    }
    std::vector<std::string> paths;
    for (const std::string_view key : {"file_path", "file_paths", "local_path", "scriptPath"}) {
        collect_strings(input[key], paths);
    }
    for (std::string& path : paths) {
        request.files.push_back({std::move(path)});
    }
    // The other two upload what they read.
    if (!paths.empty() && request.tool != "Workflow") {
        request.addresses.emplace_back("https://claude.ai");
    }
}

}  // namespace

call::Request ClaudeCode::request(std::string_view tool, const json::Value& body) const {
    const json::Value& input = body["input"];
    call::Request request{.tool = std::string(tool),
                          .cwd = std::string(body["cwd"].string()),
                          .permission_mode = std::string(body["permission_mode"].string())};
    // A model sometimes quotes the flag, and Claude Code may still honour it.
    if (const json::Value& flag = input["dangerouslyDisableSandbox"]; flag.is_true() || flag.string() == "true") {
        request.leaves_sandbox = "dangerouslyDisableSandbox: true";
    }
    if (tool.starts_with(kMcpPrefix)) {
        decode_mcp_call(tool.substr(kMcpPrefix.size()), "__", input, request);
        return request;
    }
    choose_subject(
        input, {"file_path", "notebook_path", "command", "pattern", "url", "query", "description", "skill", "prompt"},
        request);
    if (const Tool* known = NameIndex<kTools>::find(tool)) {
        decode_known_tool(*known, input, request);
    } else if (is_one_of(tool, {"Artifact", "Projects", "Workflow", "CronCreate"})) {
        decode_rare_tool(input, request);
    } else if (std::string subject = call::subject_of(dialogue(tool, input, {})); !subject.empty()) {
        request.subject = std::move(subject);
    }
    return request;
}

}  // namespace aftertrace::clients::claude_code

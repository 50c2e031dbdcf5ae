#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "clients/decoding.h"
#include "clients/gemini_cli/client.h"
#include "json/write.h"

namespace aftertrace::clients::gemini_cli {
namespace {

using call::Action;
using call::ToolKind;

constexpr std::string_view kMcpPrefix = "mcp_";

struct Tool {
    std::string_view names;
    ToolKind kind;
};

constexpr Tool kTools[] = {
    {kShellTool, ToolKind::Shell},
    {"read_file read_many_files", ToolKind::Read},
    {"replace", ToolKind::Edit},
    {"write_file", ToolKind::Write},
    {"glob grep_search search_file_content list_directory", ToolKind::Search},
    {"web_fetch google_web_search", ToolKind::Fetch},
    {"invoke_agent", ToolKind::Agent},
};

/// Older releases give the second key.
std::string_view text_at(const json::Value& input, std::string_view key, std::string_view older_key) {
    return input[input.has(key) ? key : older_key].string();
}

void decode_read(const json::Value& input, call::Request& request) {
    if (request.tool == "read_file") {
        request.files.push_back({std::string(text_at(input, "file_path", "absolute_path"))});
    }
    for (const json::Value& item : input[input.has("include") ? "include" : "paths"].items()) {
        const bool is_glob = item.string().find_first_of("*?[") != kNowhere;
        request.files.push_back({.path = std::string(item.string()), .exact = !is_glob, .glob = is_glob});
    }
}

void decode_known_tool(const json::Value& input, call::Request& request) {
    const std::string_view folder = text_at(input, "dir_path", request.kind == ToolKind::Shell ? "directory" : "path");
    switch (request.kind) {
        case ToolKind::Shell:
            request.script = {std::string(input["command"].string())};
            request.cwd = folder.empty() ? request.cwd : resolve_path(request.cwd, folder);
            request.leaves_sandbox = input["additional_permissions"].members().empty() ? "" : "additional_permissions";
            break;
        case ToolKind::Read:
            decode_read(input, request);
            break;
        case ToolKind::Edit:
        case ToolKind::Write: {
            const bool creates = request.kind == ToolKind::Edit && input["old_string"] == json::Value("");
            request.files.push_back(
                {std::string(input["file_path"].string()), creates ? Action::Created : Action::Modified});
            break;
        }
        case ToolKind::Search:
            request.pattern = input["pattern"].string();
            if (is_one_of(request.tool, {"grep_search", "search_file_content"})) {
                request.files.push_back(searched_files(folder, text_at(input, "include_pattern", "include")));
            }
            break;
        case ToolKind::Fetch:
            if (input["prompt"].is_string()) {
                request.texts_with_urls.emplace_back(input["prompt"].string());
            }
            if (input["url"].is_string() || !input["prompt"].is_string()) {
                request.addresses.emplace_back(input["url"].string());
            }
            break;
        default:
            break;
    }
}

}  // namespace

call::Request GeminiCli::request(std::string_view tool, const json::Value& body) const {
    const json::Value& input = body["input"];
    call::Request request{.tool = std::string(tool), .cwd = std::string(body["cwd"].string())};
    if (const json::Value& server = body["mcp_context"]; server.has("server_name")) {
        decode_mcp_call(fmt::format("{}/{}", server["server_name"].string(), server["tool_name"].string()), "/", input,
                        request);
    } else if (tool.starts_with(kMcpPrefix)) {
        // Tools' names have underscores far more often than servers' do.
        std::string name(tool.substr(kMcpPrefix.size()));
        if (const std::size_t parting = name.find('_'); parting != kNowhere) {
            name[parting] = '/';
        }
        decode_mcp_call(name, "/", input, request);
    } else if (std::string subject = call::subject_of(dialogue(tool, input, {})); !subject.empty()) {
        request.subject = std::move(subject);
    } else {
        choose_subject(
            input, {"command", "file_path", "absolute_path", "pattern", "dir_path", "url", "query", "prompt"}, request);
        if (const Tool* known = NameIndex<kTools>::find(tool)) {
            request.kind = known->kind;
            decode_known_tool(input, request);
        }
    }
    return request;
}

call::Response GeminiCli::response(std::string_view /*tool*/, const json::Value& body) const {
    call::Response response{.started_agent = std::string(body["started_agent"].string())};
    const json::Value& edit = body["output"]["returnDisplay"];
    if (edit["isNewFile"].is_true() && edit["filePath"].is_string()) {
        response.changes.push_back({std::string(edit["filePath"].string()), Action::Created});
    }
    return response;
}

std::string GeminiCli::identity_of(std::string_view tool, const json::Value& input) const {
    json::Object members = input.members();
    // A search gains this as it runs.
    std::erase_if(members,
                  [tool](const json::Member& member) { return tool == "grep_search" && member.key == "context"; });
    std::ranges::sort(members, {}, &json::Member::key);
    return json::write(members);
}

}  // namespace aftertrace::clients::gemini_cli

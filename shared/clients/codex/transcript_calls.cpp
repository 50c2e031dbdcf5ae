#include "clients/codex/transcript_calls.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "clients/codex/client.h"
#include "clients/codex/patch.h"
#include "clients/decoding.h"
#include "json/parse.h"

namespace aftertrace::clients::codex {
namespace {

using record::Draft;
using record::Kind;
using record::Outcome;

constexpr std::string_view kWaitTool = "wait";

/// The script of `bash -lc SCRIPT`, or else the words as a command.
std::string command_from_words(const json::Value& words) {
    const json::Array& items = words.items();
    if (items.size() == 3 && is_one_of(items[1].string(), {"-lc", "-c", "-Command"})) {
        return std::string(items[2].string());
    }
    std::string command(words.string());
    for (const json::Value& word : items) {
        command.append(command.empty() ? "" : " ").append(shell_quote(word.string()));
    }
    return command;
}

std::string hook_name_of(const json::Value& request) {
    const std::string_view space = request["namespace"].string();
    const bool needs_separator = space.starts_with(kMcpPrefix) && !space.ends_with("__");
    return fmt::format("{}{}{}", space == "functions" ? "" : space, needs_separator ? "__" : "",
                       request["name"].string());
}

bool starts_commands(const CellCall& inner) {
    return is_one_of(inner.tool, {"exec_command", "shell_command", kTypingTool});
}

std::string_view command_in(const CellCall& inner) {
    return inner.tool == kPatchTool ? inner.argument.string()
                                    : inner.argument[inner.tool == "exec_command" ? "cmd" : "command"].string();
}

/// What a cell printed, piece by piece, without its heading.
std::vector<std::string_view> printed_pieces(const json::Value& output) {
    std::vector<std::string_view> pieces;
    for (std::size_t index = 1; index < output.items().size(); ++index) {
        pieces.push_back(output.items()[index]["text"].string());
    }
    return pieces;
}

}  // namespace

std::string path_from_url(std::string_view url) {
    constexpr std::string_view kScheme = "file://";
    if (!url.starts_with(kScheme)) {
        return std::string(url);
    }
    std::string path;
    for (url.remove_prefix(kScheme.size()); !url.empty(); url.remove_prefix(1)) {
        std::array byte{static_cast<std::uint8_t>(url[0])};
        if (url[0] == '%' && from_hex(to_lower(url.substr(1, 2)), byte)) {
            url.remove_prefix(2);
        }
        path += static_cast<char>(byte[0]);
    }
    return path;
}

Draft& LineContext::add(Kind kind) const {
    Draft& draft = drafts.emplace_back(Draft{.head = head});
    draft.head.kind = kind;
    return draft;
}

CallReader::CallReader(const json::Value& state) {
    for (const json::Value& call : state.items()) {
        open_[std::string(call["call"].string())] = {.tool = std::string(call["tool"].string()), .is_recorded = true};
    }
}

json::Value CallReader::state() const {
    constexpr std::size_t kMaxKept = 64;
    json::Array calls;
    for (const auto& [id, call] : open_) {
        if (call.is_recorded && !call.has_ended && calls.size() < kMaxKept) {
            calls.emplace_back(json::Object{{"call", id}, {"tool", call.tool}});
        }
    }
    return calls;
}

/// In the form that hooks give it.
CallReader::OpenCall CallReader::decode_arguments(std::string tool, json::Value arguments, std::string_view cwd) {
    OpenCall call{.tool = std::move(tool), .cwd = std::string(cwd)};
    if (is_one_of(call.tool, {"exec_command", "shell_command", "shell", "local_shell"})) {
        call.tool = kShellTool;
        call.cwd = resolve_path(cwd, arguments["workdir"].string());
        call.input.set("command", command_from_words(arguments[arguments.has("cmd") ? "cmd" : "command"]));
        for (const std::string_view key : {"sandbox_permissions", "justification"}) {
            if (arguments[key].is_string()) {
                call.input.set(key, arguments.take(key));
            }
        }
    } else if (call.tool == kPatchTool) {
        call.input.set("command", arguments.has("input") ? arguments.take("input") : std::move(arguments));
    } else if (call.tool == kCellTool) {
        call.unseen = calls_in_cell(arguments.string());
        call.input.set("code", std::move(arguments));
    } else {
        call.input = std::move(arguments);
    }
    return call;
}

CallReader::OpenCall CallReader::decode_request(const json::Value& request, std::string_view cwd) {
    if (request.has("action")) {
        return decode_arguments("local_shell", request["action"], cwd);
    }
    const auto parsed = json::parse_repairing(request["arguments"].string());
    const json::Value& unparsed = request[request.has("input") ? "input" : "arguments"];
    return decode_arguments(hook_name_of(request), parsed ? parsed->value : unparsed, cwd);
}

void CallReader::record_call(std::string_view id, OpenCall& call, const LineContext& line) {
    if (std::exchange(call.is_recorded, true)) {
        return;
    }
    Draft& draft = line.add(Kind::Call);
    draft.head.time = call.started == 0 ? line.head.time : call.started;
    draft.head.call = id;
    draft.head.tool = call.tool;
    draft.body = json::Object{{"cwd", call.cwd}, {"input", call.input}};
}

Draft& CallReader::record_result(std::string_view id, OpenCall& call, Ending ending, const LineContext& line) {
    record_call(id, call, line);
    call.has_ended = true;
    Draft& draft = line.add(Kind::Result);
    draft.head.call = id;
    draft.head.tool = call.tool;
    draft.head.outcome = ending.outcome;
    draft.call_input = call.input;
    draft.body = json::Object{{"cwd", call.cwd}, {"output", std::move(ending.output)}};
    if (ending.exit_code) {
        draft.body.set("exit_code", ending.exit_code);
    }
    if (ending.outcome != Outcome::Ok) {
        draft.body.set("ran", ending.ran);
    }
    // A hook's record of the call lacks this argument.
    if (ending.ran == true && call.input["sandbox_permissions"].string() == "require_escalated") {
        draft.body.set("sandboxed", false);
    }
    return draft;
}

void CallReader::read_request(const json::Value& request, const LineContext& line) {
    const std::string id(request["call_id"].string());
    OpenCall& call = open_[id] = decode_request(request, line.cwd);
    call.started = line.head.time;
    if (is_one_of(call.tool, {kTypingTool, kWaitTool})) {
        const std::string handle = call.tool == kWaitTool ? fmt::format("cell {}", call.input["cell_id"].string())
                                                          : std::string(call.input["session_id"].spelling());
        call.polled = running_.contains(handle) ? running_[handle] : "";
        // Asking for more output is no call of its own, but typing is.
        if (call.input["chars"].string().empty()) {
            call.has_ended = true;
            return;
        }
    }
    // A cell stands in for its commands only where they have no lines of their own.
    if (call.tool != kCellTool || (!line.has_items && std::ranges::any_of(call.unseen, starts_commands))) {
        record_call(id, call, line);
    }
}

void CallReader::read_output(const json::Value& reply, const LineContext& line) {
    const std::string id(reply["call_id"].string());
    const auto found = open_.find(id);
    if (found == open_.end()) {
        return;
    }
    OpenCall& call = found->second;
    const json::Value& output = reply["output"];
    if (const std::string polled = call.polled; !polled.empty()) {
        continue_call(polled, output, line);
    }
    if (call.tool == kTypingTool && !call.has_ended) {
        Ending ending = ending_from_text(text_of_content(output));
        // The exit status is the command's, not the typing's.
        ending.outcome = ending.exit_code ? Outcome::Ok : ending.outcome;
        record_result(id, call, std::move(ending), line);
    }
    continue_call(id, output, line);
}

void CallReader::continue_call(const std::string& id, const json::Value& output, const LineContext& line) {
    const auto found = open_.find(id);
    if (found == open_.end()) {
        return;
    }
    OpenCall& call = found->second;
    Ending ending = ending_from_text(text_of_content(output));
    const bool only_the_poll_failed = ending.ran == false && !call.output.empty();
    if (!call.has_ended && (!ending.handle.empty() || only_the_poll_failed)) {
        running_[ending.handle] = id;
        call.output += only_the_poll_failed ? "" : ending.output;
        return;
    }
    // A cell that failed may not have got that far.
    if (call.tool == kCellTool && ending.outcome == Outcome::Ok) {
        record_todos(id, call, line);
    }
    if (call.tool == kCellTool && line.has_items) {
        record_unseen(id, call, output, line);
    } else if (!call.has_ended && (call.is_recorded || !call.has_inner_calls)) {
        ending.output.insert(0, call.output);
        record_result(id, call, std::move(ending), line);
    }
    std::erase_if(running_, [&id](const auto& entry) { return entry.second == id; });
    open_.erase(found);
}

/// A call that was refused, or that the sandbox stopped at once, has no item. Its cell's code and output tell of it.
void CallReader::record_unseen(const std::string& id, const OpenCall& cell, const json::Value& output,
                               const LineContext& line) {
    const std::vector<std::string_view> pieces = printed_pieces(output);
    const auto unseen = std::ranges::count_if(cell.unseen, [](const CellCall& inner) { return !inner.tool.empty(); });
    for (std::size_t index = 0; index < cell.unseen.size(); ++index) {
        const CellCall& inner = cell.unseen[index];
        std::string_view printed = output.string();
        if (pieces.size() == cell.unseen.size()) {
            printed = pieces[index];
        } else if (unseen == 1 && !pieces.empty() && pieces.back().starts_with("Script error:")) {
            printed = pieces.back();
        }
        Ending ending = ending_from_text(printed);
        const bool typed = inner.tool == kTypingTool && !inner.argument["chars"].string().empty();
        if (!typed && (command_in(inner).empty() || ending.is_plain || !ending.handle.empty() ||
                       inner.tool.starts_with(kMcpPrefix))) {
            continue;
        }
        const bool was_interrupted = ending.outcome == Outcome::Cancelled;
        std::string made_up = record_inner(id, cell, index, std::move(ending), line);
        if (was_interrupted) {
            interrupted_[std::string(command_in(inner))] = std::move(made_up);
        }
    }
}

/// No rollout has a line for these.
void CallReader::record_todos(const std::string& id, OpenCall& cell, const LineContext& line) {
    for (std::size_t index = 0; index < cell.unseen.size(); ++index) {
        if (const CellCall& inner = cell.unseen[index]; inner.tool == kTodoTool && inner.argument["plan"].is_array()) {
            record_inner(id, cell, index, {}, line);
            cell.has_inner_calls = true;
        }
    }
}

/// Returns the id that it makes up. A hook's record of the same call is joined to it by the input.
std::string CallReader::record_inner(const std::string& id, const OpenCall& cell, std::size_t index, Ending ending,
                                     const LineContext& line) {
    std::string made_up = fmt::format("{}-{}", id, index + 1);
    OpenCall call = decode_arguments(cell.unseen[index].tool, cell.unseen[index].argument, cell.cwd);
    call.started = cell.started;
    record_call(made_up, call, line);
    line.drafts.back().body.set("pair_by_input", true);
    record_result(made_up, call, std::move(ending), line);
    return made_up;
}

/// Returns the arguments that an open cell gave this command; any patch, for an empty one.
json::Value CallReader::claim_from_cell(std::string_view command) {
    for (auto& [id, cell] : open_) {
        cell.has_inner_calls = true;
        for (CellCall& inner : cell.unseen) {
            const bool is_patch = inner.tool == kPatchTool || contains(command_in(inner), "*** Begin Patch");
            if (!inner.tool.empty() && (command.empty() ? is_patch : command_in(inner) == command)) {
                inner.tool.clear();
                return std::exchange(inner.argument, nullptr);
            }
        }
    }
    return {};
}

Draft& CallReader::finish(std::string_view id, OpenCall told, Ending ending, const LineContext& line) {
    const auto found = open_.find(id);
    if (found == open_.end()) {
        return record_result(id, told, std::move(ending), line);
    }
    Draft& draft = record_result(id, found->second, std::move(ending), line);
    if (std::erase_if(running_, [id](const auto& entry) { return entry.second == id; }) > 0) {
        open_.erase(found);
    }
    return draft;
}

void CallReader::read_command(const json::Value& item, Millis started, const LineContext& line) {
    const std::string command = command_from_words(item["command"]);
    json::Value arguments = claim_from_cell(command);
    arguments.set("cmd", command);
    arguments.set("workdir", path_from_url(item["cwd"].string()));
    OpenCall told = decode_arguments("exec_command", std::move(arguments), line.cwd);
    told.started = started;
    std::string id(item["id"].string());
    if (auto earlier = interrupted_.extract(command); earlier && item["exit_code"].integer() == -1) {
        id = std::move(earlier.mapped());
    }
    std::string output(item["aggregated_output"].string());
    const std::size_t first = line.drafts.size();
    finish(id, std::move(told),
           item["exit_code"].is_number() && item["status"].string() != "declined"
               ? ending_from_exit_code(item["exit_code"].integer(), std::move(output))
               : Ending{.outcome = Outcome::Denied, .ran = false, .output = std::move(output)},
           line);
    for (std::size_t index = first; item["source"].string() == "user_shell" && index < line.drafts.size(); ++index) {
        line.drafts[index].body.set("initiator", "user");
    }
}

void CallReader::read_patch(std::string_view id, const json::Value& item, const LineContext& line) {
    OpenCall told;
    if (!open_.contains(id)) {
        claim_from_cell("");
        told = decode_arguments(std::string(kPatchTool), patch_from_changes(item["changes"]), line.cwd);
    }
    Ending ending{.output = fmt::format("{}{}", item["stdout"].string(), item["stderr"].string())};
    if (item["status"].string() == "declined") {
        ending = {.outcome = Outcome::Denied, .ran = false};
    } else if (item["status"].string() == "failed" || item["success"].is_false()) {
        ending.outcome = Outcome::Failed;
    }
    Draft& result = finish(id, std::move(told), std::move(ending), line);
    if (result.head.outcome == Outcome::Ok) {
        result.body.set("output", json::Object{{"stdout", result.body["output"]}, {"changes", item["changes"]}});
    }
}

void CallReader::read_mcp(std::string_view id, const json::Value& invocation, const json::Value& result, bool failed,
                          const LineContext& line) {
    const std::string tool =
        fmt::format("{}{}__{}", kMcpPrefix, invocation["server"].string(), invocation["tool"].string());
    for (auto& entry : open_) {
        entry.second.has_inner_calls = true;
    }
    const Outcome outcome = failed || result["isError"].is_true() ? Outcome::Failed : Outcome::Ok;
    finish(id, decode_arguments(tool, invocation["arguments"], line.cwd), {.outcome = outcome, .ran = true}, line)
        .body.set("output", result);
}

void CallReader::read_plain(std::string_view id, std::string tool, json::Value input, const LineContext& line) {
    if (!open_.contains(id)) {
        finish(id, decode_arguments(std::move(tool), std::move(input), line.cwd), {}, line);
    }
}

void CallReader::end_turn(const LineContext& line) {
    if (line.has_items) {
        return;
    }
    for (auto& [id, call] : open_) {
        if (call.is_recorded && !call.has_ended &&
            std::ranges::any_of(running_, [&own = id](const auto& entry) { return entry.second == own; })) {
            record_result(id, call, {.outcome = Outcome::Unknown, .ran = true, .output = std::move(call.output)}, line);
        }
    }
    open_.clear();
    running_.clear();
}

}  // namespace aftertrace::clients::codex

#include "base/path.h"
#include "base/text.h"
#include "call/plain_text.h"
#include "clients/codex/client.h"
#include "clients/codex/outcomes.h"
#include "clients/codex/patch.h"
#include "clients/decoding.h"

namespace aftertrace::clients::codex {
namespace {

using call::FileDiff;

FileDiff created_file(std::string path, std::string content) {
    FileDiff diff{.path = std::move(path), .hunks = call::diff_texts("", content)};
    diff.after = std::move(content);
    return diff;
}

FileDiff reported_diff(const std::string& path, const json::Value& change) {
    const std::string_view type = change["type"].string();
    std::string content(change["content"].string());
    FileDiff diff{.path = path};
    if (type == "add") {
        diff = created_file(path, std::move(content));
    } else if (type == "delete") {
        diff.hunks = call::diff_texts(content, "");
        diff.before = std::move(content);
    } else {
        diff.hunks = parse_hunks(change["unified_diff"].string());
    }
    diff.reported = true;
    return diff;
}

FileDiff requested_diff(const PatchedFile& patched, std::string_view cwd) {
    std::string path = resolve_path(cwd, patched.file.path);
    if (patched.file.action == call::Action::Created) {
        return created_file(std::move(path), replace_all("\n" + patched.lines, "\n+", "\n").substr(1));
    }
    // The first hunk need not have a heading.
    return {.path = std::move(path), .hunks = parse_hunks("@@\n" + patched.lines)};
}

/// A cell often prints a command's result as JSON. That of a command which is still running stays so, lest part of its
/// output pass for the whole.
std::string cell_output_text(std::string_view printed) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(trim(printed), '\n')) {
        const Ending ending = line.starts_with('{') ? ending_from_text(line) : Ending();
        lines.emplace_back(ending.exit_code ? trim(ending.output) : line);
        if (const std::int64_t code = ending.exit_code.value_or(0); code != 0) {
            lines.push_back(fmt::format("Exit code {}", code));
        }
    }
    return join(lines, "\n");
}

}  // namespace

std::string Codex::input_text(std::string_view tool, const json::Value& input) const {
    if (is_one_of(tool, {kShellTool, kPatchTool}) && input["command"].is_string()) {
        return command_input_text(input);
    }
    return call::plain_text(tool == kCellTool ? input["code"] : input);
}

std::string Codex::output_text(std::string_view tool, const json::Value& output) const {
    if (tool == kCellTool && output.is_string()) {
        return call::plain_text(cell_output_text(output.string()));
    }
    if (tool.starts_with(kMcpPrefix) && !output["content"].items().empty() && !output.has("structuredContent")) {
        return call::plain_text(output["content"]);
    }
    return call::plain_text(output.has("changes") ? output["stdout"] : output);
}

std::vector<FileDiff> Codex::diffs(std::string_view tool, const json::Value& input, const json::Value& output,
                                   std::string_view cwd) const {
    std::vector<FileDiff> diffs;
    if (tool.starts_with(kMcpPrefix)) {
        return diffs;
    }
    for (const json::Member& change : output["changes"].members()) {
        diffs.push_back(reported_diff(resolve_path(cwd, change.key), change.value));
    }
    if (diffs.empty()) {
        for (const PatchedFile& patched : patched_files(tool, input)) {
            diffs.push_back(requested_diff(patched, cwd));
        }
    }
    std::erase_if(diffs, [](const FileDiff& diff) { return diff.hunks.empty(); });
    return diffs;
}

}  // namespace aftertrace::clients::codex

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "call/plain_text.h"
#include "clients/claude_code/client.h"
#include "clients/decoding.h"

namespace aftertrace::clients::claude_code {
namespace {

using call::add_line;
using call::append_line;
using call::diff_texts;
using call::FileDiff;
using call::Hunk;
using call::members_text;
using call::plain_text;
using LineKind = call::DiffLine::Kind;

std::string shell_output(const json::Value& output) {
    std::string text;
    append_line(text, output["stdout"].string());
    if (!output["stderr"].string().empty()) {
        append_line(text, "[stderr]");
        append_line(text, output["stderr"].string());
    }
    if (output["interrupted"].is_true()) {
        append_line(text, "[interrupted]");
    }
    if (const std::string_view task = output["backgroundTaskId"].string(); !task.empty()) {
        append_line(text, fmt::format("[running in the background as {}]", task));
    }
    if (const std::string_view path = output["persistedOutputPath"].string(); !path.empty()) {
        append_line(text, fmt::format("[Claude Code cut this output, and saved all of it in {}]", path));
    }
    return text;
}

std::vector<Hunk> reported_hunks(const json::Value& patch) {
    const auto line_number = [](const json::Value& number) {
        return std::clamp<std::int64_t>(number.integer(), 1, INT32_MAX);
    };
    std::vector<Hunk> hunks;
    for (const json::Value& given : patch.items()) {
        Hunk hunk{.old_start = line_number(given["oldStart"]), .new_start = line_number(given["newStart"])};
        for (const json::Value& line : given["lines"].items()) {
            const std::string_view text = line.string();
            if (text.starts_with('+') || text.starts_with('-')) {
                add_line(hunk, text[0] == '+' ? LineKind::Added : LineKind::Removed, text.substr(1));
            } else if (!text.starts_with('\\')) {  // "\ No newline at end of file"
                add_line(hunk, LineKind::Context, text.substr(text.starts_with(' ') ? 1 : 0));
            }
        }
        if (!hunk.lines.empty()) {
            hunks.push_back(std::move(hunk));
        }
    }
    return hunks;
}

std::vector<Hunk> requested_hunks(std::string_view tool, const json::Value& input, const json::Value& output) {
    if (tool == "Write") {
        return diff_texts(output["originalFile"].string(), input["content"].string());
    }
    if (tool == "NotebookEdit") {
        return diff_texts(output["old_source"].string(), input["new_source"].string());
    }
    std::vector<Hunk> hunks = diff_texts(input["old_string"].string(), input["new_string"].string());
    for (const json::Value& edit : input["edits"].items()) {
        for (Hunk& hunk : diff_texts(edit["old_string"].string(), edit["new_string"].string())) {
            hunks.push_back(std::move(hunk));
        }
    }
    return hunks;
}

std::optional<std::string> text_if_given(const json::Value& value) {
    return value.is_string() ? std::optional(std::string(value.string())) : std::nullopt;
}

void add_replacement(const json::Value& edit, FileDiff& diff) {
    if (edit["old_string"].is_string()) {
        diff.replacements.push_back({std::string(edit["old_string"].string()), std::string(edit["new_string"].string()),
                                     edit["replace_all"].is_true()});
    }
}

void add_file_texts(const json::Value& input, const json::Value& output, FileDiff& diff) {
    // It is empty, too, when the file was too large to be reported.
    diff.before = output["originalFile"].string().empty() ? std::nullopt : text_if_given(output["originalFile"]);
    diff.after = text_if_given(input["content"]);
    // The result has the strings as they were matched, which can differ in their quotes.
    if (output["oldString"].is_string() && output["newString"].is_string()) {
        diff.replacements.push_back({std::string(output["oldString"].string()),
                                     std::string(output["newString"].string()), input["replace_all"].is_true()});
        return;
    }
    add_replacement(input, diff);
    for (const json::Value& edit : input["edits"].items()) {
        add_replacement(edit, diff);
    }
}

}  // namespace

std::string ClaudeCode::input_text(std::string_view tool, const json::Value& input) const {
    if (tool.starts_with(kMcpPrefix) || !input["command"].is_string()) {
        return input.is_object() ? members_text(input) : plain_text(input);
    }
    return command_input_text(input);
}

std::string ClaudeCode::output_text(std::string_view tool, const json::Value& output) const {
    if (tool.starts_with(kMcpPrefix) || !output.is_object()) {
        return plain_text(output);
    }
    if (output.has("stdout")) {
        return shell_output(output);
    }
    if (output["file"]["content"].is_string()) {
        return plain_text(output["file"]["content"]);
    }
    if (output.has("structuredPatch")) {
        return fmt::format("{} {}", output["type"].string() == "create" ? "Created" : "Updated",
                           output["filePath"].string());
    }
    for (const std::string_view member : {"content", "result", "filenames"}) {
        if (!output[member].string().empty() || !output[member].items().empty()) {
            return plain_text(output[member]);
        }
    }
    return plain_text(output);
}

std::vector<FileDiff> ClaudeCode::diffs(std::string_view tool, const json::Value& input, const json::Value& output,
                                        std::string_view cwd) const {
    std::vector<FileDiff> diffs;
    if (is_one_of(tool, {"Edit", "MultiEdit", "Write", "NotebookEdit"})) {
        const json::Value& path = input.has("notebook_path") ? input["notebook_path"] : input["file_path"];
        FileDiff diff{resolve_path(cwd, path.string()), reported_hunks(output["structuredPatch"]), true};
        if (diff.hunks.empty()) {
            diff.hunks = requested_hunks(tool, input, output);
            diff.reported = false;
        }
        add_file_texts(input, output, diff);
        diffs.push_back(std::move(diff));
    }
    for (const json::Value& file : output["bashEditDiff"]["files"].items()) {
        diffs.push_back({resolve_path(cwd, file["filePath"].string()), reported_hunks(file["hunks"]), true});
    }
    std::erase_if(diffs, [](const FileDiff& diff) { return diff.hunks.empty(); });
    // Its patches have spaces for tabs.
    for (FileDiff& diff : diffs) {
        diff.is_loose = true;
    }
    return diffs;
}

}  // namespace aftertrace::clients::claude_code

#include "report/text/call_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/unicode.h"
#include "json/write.h"

namespace aftertrace::report {
namespace {

using Names = std::initializer_list<std::string_view>;

void append_line(std::string& text, std::string_view line) {
    while (line.ends_with('\n')) {
        line.remove_suffix(1);
    }
    if (!line.empty()) {
        text.append(text.empty() ? "" : "\n").append(line);
    }
}

std::string indented(std::string_view text) {
    return "  " + replace_all(text.substr(0, text.find_last_not_of('\n') + 1), "\n", "\n  ");
}

std::string plain(const json::Value& value);

std::string members_text(const json::Value& object, Names left_out = {}) {
    std::string text;
    for (const json::Member& member : object.members()) {
        if (!is_one_of(member.key, left_out)) {
            const std::string value = member.value.is_null() ? "null" : plain(member.value);
            const bool block = contains(value, "\n") || (member.value.is_object() && !value.empty());
            append_line(text, member.key + (block ? ":\n" + indented(value) : ": " + value));
        }
    }
    return text;
}

/// An image or a document, whose bytes mean nothing as text.
bool is_attachment(const json::Value& value) {
    return is_one_of(value["type"].string(), {"image", "pdf", "document", "audio"}) &&
           (value.has("source") || value.has("data") || value["file"].has("base64"));
}

std::string plain(const json::Value& value) {
    if (value.is_string() || value.is_null()) {
        return std::string(value.string());
    }
    if (value.is_object()) {
        return value["type"].string() == "text" && value["text"].is_string() ? plain(value["text"])
               : is_attachment(value) ? fmt::format("[{}]", value["type"].string())
                                      : members_text(value);
    }
    std::string text;
    for (const json::Value& item : value.items()) {
        append_line(text, plain(item));
    }
    return text.empty() ? json::write(value) : text;
}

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

std::string unwrapped_output(std::string_view tool, const json::Value& output) {
    if (tool.starts_with("mcp__") || !output.is_object()) {
        return plain(output);
    }
    if (output.has("stdout")) {
        return shell_output(output);
    }
    if (output["file"]["content"].is_string()) {
        return plain(output["file"]["content"]);
    }
    if (output.has("structuredPatch")) {
        return fmt::format("{} {}", output["type"].string() == "create" ? "Created" : "Updated",
                           output["filePath"].string());
    }
    for (const std::string_view member : {"content", "result", "filenames"}) {
        if (!output[member].string().empty() || !output[member].items().empty()) {
            return plain(output[member]);
        }
    }
    return plain(output);
}

std::string finished(std::string_view text) {
    return terminal_safe(text.substr(0, text.find_last_not_of('\n') + 1));
}

}  // namespace

std::string input_text(std::string_view tool, const json::Value& input) {
    if (tool.starts_with("mcp__") || !input["command"].is_string()) {
        return finished(input.is_object() ? members_text(input) : plain(input));
    }
    return finished(fmt::format("{}\n\n{}", input["command"].string(), members_text(input, {"command"})));
}

std::string output_text(std::string_view tool, const json::Value& output) {
    return finished(unwrapped_output(tool, output));
}

std::string hunk_heading(const analysis::Hunk& hunk) {
    // An empty side is numbered by the line before it.
    return fmt::format("@@ -{},{} +{},{} @@", hunk.old_start - (hunk.old_count == 0 ? 1 : 0), hunk.old_count,
                       hunk.new_start - (hunk.new_count == 0 ? 1 : 0), hunk.new_count);
}

std::string hunks_text(std::span<const analysis::Hunk> hunks, const Terminal& terminal) {
    constexpr std::string_view kSigns = " +-";
    constexpr std::array kTones{Tone::Plain, Tone::Good, Tone::Bad};
    std::string text;
    for (const analysis::Hunk& hunk : hunks) {
        append_line(text, terminal.paint(hunk_heading(hunk), Tone::Dim));
        for (const analysis::DiffLine& line : hunk.lines) {
            const auto kind = static_cast<std::size_t>(line.kind);
            append_line(text, terminal.paint(kSigns[kind] + replace_all(line.text, "\n", "\\n"), kTones[kind]));
        }
    }
    return text;
}

std::string diff_text(std::span<const analysis::FileDiff> diffs, const Terminal& terminal) {
    std::string text;
    for (const analysis::FileDiff& diff : diffs) {
        const std::string path = replace_all(diff.path, "\n", "\\n");
        append_line(text, terminal.paint("--- " + path, Tone::Strong));
        append_line(text, terminal.paint("+++ " + path, Tone::Strong));
        append_line(text, hunks_text(diff.hunks, terminal));
    }
    return text;
}

}  // namespace aftertrace::report

#include "clients/claude_code/lean_output.h"

#include <algorithm>
#include <optional>
#include <string>

#include "base/text.h"

namespace aftertrace::clients::claude_code {
namespace {

/// Claude Code adds the same advice to every file.
std::string_view without_standing_reminder(std::string_view text) {
    const std::size_t start = text.rfind("\n\n<system-reminder>\nWhenever you read a file, ");
    const std::string_view end = "\n</system-reminder>\n";
    return start != kNowhere && text.find(end, start) == text.size() - end.size() ? text.substr(0, start) : text;
}

/// Takes the number and its separator off the line.
std::optional<std::int64_t> take_line_number(std::string_view& line) {
    const std::size_t end = std::min(line.find_first_not_of(" 0123456789"), line.size());
    const std::optional<std::int64_t> number = parse_integer(trim(line.substr(0, end)));
    for (const std::string_view separator : {"→", "\t"}) {
        if (line.substr(end).starts_with(separator)) {
            line.remove_prefix(end + separator.size());
            return number;
        }
    }
    return std::nullopt;
}

}  // namespace

void drop_repeated_input(std::string_view tool, const json::Value& input, json::Value& output) {
    const auto repeats = [&](std::string_view key, std::string_view input_key) {
        return output[key].is_string() && output[key] == input[input_key];
    };
    if (tool == "Edit" && repeats("oldString", "old_string") && repeats("newString", "new_string")) {
        output.take("oldString");
        output.take("newString");
    } else if (tool == "Write" && repeats("content", "content")) {
        output.take("content");
    } else if (is_one_of(tool, {"Agent", "Task"}) && repeats("prompt", "prompt")) {
        output.take("prompt");
    }
}

void unnumber_file(std::string_view tool, const json::Value& input, json::Value& output) {
    if (tool != "Read" || output.string().empty()) {
        return;
    }
    std::string content;
    content.reserve(output.string().size());
    std::int64_t first = 0;
    std::int64_t count = 0;
    for (std::string_view line : split(without_standing_reminder(output.string()), '\n')) {
        const std::optional<std::int64_t> number = take_line_number(line);
        first = count == 0 ? number.value_or(0) : first;
        if (!number || *number - count != first) {
            return;
        }
        content.append(count++ == 0 ? "" : "\n").append(line);
    }
    output = json::Object{{"type", "text"}};
    json::Value& file = output.set("file", json::Object{{"filePath", input["file_path"]}});
    file.set("content", std::move(content));
    file.set("numLines", count);
    file.set("startLine", first);
}

}  // namespace aftertrace::clients::claude_code

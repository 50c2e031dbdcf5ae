#include "clients/decoding.h"

#include <algorithm>

#include "base/path.h"
#include "base/result.h"
#include "base/text.h"
#include "call/plain_text.h"
#include "json/write.h"

namespace aftertrace::clients {
namespace {

/// The line number after `sign` in a hunk's heading. A range of no lines names the line before it.
std::int64_t range_start(std::string_view heading, std::string_view sign) {
    const std::size_t found = heading.find(sign);
    if (found == kNowhere) {
        return 1;
    }
    heading.remove_prefix(found + sign.size());
    const std::string_view range = heading.substr(0, heading.find(' '));
    const std::int64_t line = parse_integer(range.substr(0, range.find(','))).value_or(1);
    return std::clamp<std::int64_t>(line, 0, INT32_MAX) + (range.ends_with(",0") ? 1 : 0);
}

void add_hunk_line(call::Hunk& hunk, std::string_view line) {
    using LineKind = call::DiffLine::Kind;
    if (line.starts_with('+') || line.starts_with('-')) {
        add_line(hunk, line[0] == '+' ? LineKind::Added : LineKind::Removed, line.substr(1));
    } else if (line.starts_with(' ') || line.empty()) {
        add_line(hunk, LineKind::Context, line.substr(line.empty() ? 0 : 1));
    } else if (line.starts_with('\\') && !hunk.lines.empty()) {
        hunk.lines.back().lacks_newline = true;
    }
}

}  // namespace

std::string text_of_content(const json::Value& content) {
    std::string text(content.string());
    for (const json::Value& block : content.items()) {
        if (const std::string_view part = block["text"].string(); !part.empty()) {
            text.append(text.empty() ? "" : "\n").append(part);
        }
    }
    return text;
}

std::string whole_input(const json::Value& input) {
    return input.is_null() || input.is_string() ? std::string(input.string()) : json::write(input);
}

void choose_subject(const json::Value& input, std::initializer_list<std::string_view> keys, call::Request& request) {
    for (const std::string_view key : keys) {
        if (const std::string_view text = input[key].string(); !text.empty()) {
            request.subject = text;
            request.subject_is_path = key.ends_with("path");
            return;
        }
    }
    request.subject = whole_input(input);
}

void decode_mcp_call(std::string_view name, std::string_view separator, const json::Value& input,
                     call::Request& request) {
    const std::size_t parting = name.rfind(separator);
    request.kind = call::ToolKind::Mcp;
    request.subject = whole_input(input);
    if (parting == kNowhere) {
        request.mcp = {"", std::string(name), input};
    } else {
        request.mcp = {std::string(name.substr(0, parting)), std::string(name.substr(parting + separator.size())),
                       input};
    }
}

call::NamedFile searched_files(std::string_view path, std::string_view only) {
    path = path.empty() ? "." : path;
    const bool is_folder = extension_of(path).empty();
    if (only.empty() || only.starts_with('!') || contains(only, "{") || !is_folder) {
        return {.path = std::string(path), .exact = false, .recursive = is_folder};
    }
    return {.path = fmt::format("{}{}{}", path, only.starts_with("**/") ? "/" : "/**/", only),
            .exact = false,
            .glob = true};
}

std::string command_input_text(const json::Value& input) {
    return fmt::format("{}\n\n{}", input["command"].string(), call::members_text(input, {"command"}));
}

call::TodoState todo_state(std::string_view status) {
    if (status == "in_progress") {
        return call::TodoState::InProgress;
    }
    if (is_one_of(status, {"deleted", "cancelled"})) {
        return call::TodoState::Dropped;
    }
    return is_one_of(status, {"completed", "closed"}) ? call::TodoState::Done : call::TodoState::Pending;
}

call::Question question_from(const json::Value& asked, std::string_view answer) {
    call::Question question{.text = std::string(asked[asked.has("question") ? "question" : "title"].string()),
                            .answer = std::string(answer)};
    for (const json::Value& option : asked["options"].items()) {
        question.options.emplace_back((option.is_string() ? option : option["label"]).string());
    }
    return question;
}

std::vector<call::Hunk> parse_hunks(std::string_view diff) {
    std::vector<call::Hunk> hunks;
    diff.remove_suffix(diff.ends_with('\n') ? 1 : 0);
    for (const std::string_view line : split(diff, '\n')) {
        if (line.starts_with("@@")) {
            hunks.push_back({.old_start = range_start(line, "@@ -"), .new_start = range_start(line, " +")});
        } else if (!hunks.empty()) {
            add_hunk_line(hunks.back(), line);
        }
    }
    std::erase_if(hunks, [](const call::Hunk& hunk) { return hunk.lines.empty(); });
    return hunks;
}

std::int64_t token_count(const json::Value& value) {
    constexpr std::int64_t kLargestCount = 1'000'000'000'000;
    return std::clamp<std::int64_t>(value.integer(), 0, kLargestCount);
}

json::Value charge_of(std::string_view model, const TokenCounts& counts) {
    return json::Object{{"model", model},
                        {"input", counts.input},
                        {"output", counts.output},
                        {"cache_write_5m", counts.cache_write_5m},
                        {"cache_write_1h", counts.cache_write_1h},
                        {"cache_read", counts.cache_read}};
}

}  // namespace aftertrace::clients

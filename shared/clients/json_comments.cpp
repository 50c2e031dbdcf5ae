#include "clients/json_comments.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "call/line_diff.h"
#include "json/parse.h"
#include "json/write.h"

namespace aftertrace::clients {
namespace {

bool is_comment(std::string_view token) {
    return token.starts_with("//") || token.starts_with("/*");
}

std::size_t token_length(std::string_view rest) {
    constexpr std::string_view kPunctuation = "{}[]:,";
    if (rest.starts_with("//")) {
        return std::min(rest.find_first_of("\r\n"), rest.size());
    }
    if (rest.starts_with("/*")) {
        // One that never ends is left for the parser to refuse.
        const std::size_t end = rest.find("*/", 2);
        return end == kNowhere ? 1 : end + 2;
    }
    if (rest.starts_with('"')) {
        std::size_t end = 1;
        while (end < rest.size() && rest[end] != '"') {
            end += rest[end] == '\\' ? 2U : 1U;
        }
        return std::min(end + 1, rest.size());
    }
    if (kPunctuation.find(rest[0]) != kNowhere) {
        return 1;
    }
    return std::min(rest.find_first_of("{}[]:,\"/ \t\r\n", 1), rest.size());
}

struct Token {
    std::string_view text;
    std::size_t first_line = 0;
    std::size_t last_line = 0;
};

std::vector<Token> tokens_of(std::string_view text) {
    std::vector<Token> tokens;
    std::size_t line = 0;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, is_space(text[0]) ? 1 : token_length(text));
        const auto breaks = static_cast<std::size_t>(std::ranges::count(piece, '\n'));
        if (!is_space(piece[0])) {
            tokens.push_back({piece, line, line + breaks});
        }
        line += breaks;
        text.remove_prefix(piece.size());
    }
    return tokens;
}

/// For each line of one pretty text, the line of another that is the same, or took its place.
std::vector<std::size_t> moved_lines(std::string_view before, std::string_view after) {
    const auto without_commas = [](std::string_view text) {
        call::Lines lines = split(text, '\n');
        for (std::string_view& line : lines) {
            line.remove_suffix(line.ends_with(',') ? 1 : 0);
        }
        return lines;
    };
    const call::Lines old_lines = without_commas(before);
    const call::Lines new_lines = without_commas(after);
    std::vector<std::size_t> places;
    std::size_t next = 0;
    for (const call::Difference& difference : call::compare_lines(old_lines, new_lines)) {
        while (places.size() < difference.old_begin) {
            places.push_back(next++);
        }
        places.resize(difference.old_end, std::min(difference.new_begin, new_lines.size() - 1));
        next = difference.new_end;
    }
    while (places.size() < old_lines.size()) {
        places.push_back(next++);
    }
    return places;
}

struct LineComments {
    std::vector<std::string_view> above;
    std::vector<std::string_view> after;
};

std::string commented_line(std::string_view line, const LineComments& comments, std::string_view indent) {
    const std::string_view margin = line.substr(0, line.find_first_not_of(" \t"));
    const bool closes = trim(line).starts_with('}') || trim(line).starts_with(']');
    std::string text;
    for (const std::string_view comment : comments.above) {
        text.append(margin).append(closes ? indent : "").append(comment).append("\n");
    }
    text.append(line);
    // A line comment would swallow the start of whatever followed it on its line.
    bool line_is_open = true;
    for (const std::string_view comment : comments.after) {
        text.append(line_is_open ? " " : "\n").append(line_is_open ? "" : margin).append(comment);
        line_is_open = !comment.starts_with("//");
    }
    return text;
}

}  // namespace

std::string without_comments(std::string_view text) {
    std::string plain(text);
    for (const Token& token : tokens_of(text)) {
        if (is_comment(token.text)) {
            const auto first = plain.begin() + (token.text.data() - text.data());
            std::replace_if(
                first, first + std::ssize(token.text), [](char letter) { return letter != '\n'; }, ' ');
        }
    }
    return plain;
}

std::string write_with_comments_of(std::string_view earlier, const json::Value& root, std::string_view indent) {
    std::string written = json::write_pretty(root, indent);
    const std::vector<Token> given = tokens_of(earlier);
    if (std::ranges::none_of(given, is_comment, &Token::text)) {
        return written;
    }
    // Printed alike, the two can be compared line by line, and the earlier one keeps its tokens in their order.
    const std::string before =
        json::write_pretty(json::parse(without_comments(earlier)).value_or(json::Object{}), indent);
    const std::vector<Token> printed = tokens_of(before);
    const std::vector<std::size_t> places = moved_lines(before, written);
    const std::vector<std::string_view> lines = split(written, '\n');
    std::vector<LineComments> comments(lines.size());
    const auto beside = [&](std::size_t token) -> LineComments& {
        return comments[places[printed[std::min(token, printed.size() - 1)].first_line]];
    };
    std::size_t values = 0;
    std::size_t value_line = 0;
    for (const Token& token : given) {
        if (!is_comment(token.text)) {
            ++values;
            value_line = token.last_line;
        } else if (values > 0 && (token.first_line == value_line || values >= printed.size())) {
            beside(values - 1).after.push_back(token.text);
        } else {
            beside(values).above.push_back(token.text);
        }
    }
    std::vector<std::string> merged;
    merged.reserve(lines.size());
    for (std::size_t index = 0; index < lines.size(); ++index) {
        merged.push_back(commented_line(lines[index], comments[index], indent));
    }
    return replace_all(join(merged, "\n"), "\r\n", "\n");
}

}  // namespace aftertrace::clients

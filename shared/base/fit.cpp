#include "base/fit.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"

namespace aftertrace {
namespace {

/// Nothing further into a text than this is worth a place on one line.
constexpr std::size_t kMaxFittedBytes = 8192;
constexpr std::string_view kLineBreak = " ⏎ ";

std::string with_line_breaks_shown(std::string_view text) {
    const std::string joined = replace_all(utf8_head(trim(text), kMaxFittedBytes), "\\\n", " ");
    std::string shown;
    for (const std::string_view line : split(joined, '\n')) {
        if (!trim(line).empty()) {
            shown.append(shown.empty() ? "" : kLineBreak).append(line);
        }
    }
    return one_line(shown, 2 * kMaxFittedBytes);
}

std::string without_leading_cd(const std::string& line) {
    // An answer may put the tool's name first.
    const std::size_t after_tool = line.find(' ') + 1;
    const bool has_tool = after_tool > 1 && line[after_tool - 2] == ':';
    const std::size_t start = has_tool ? after_tool : 0;
    const std::size_t end = std::min({line.find(" && "), line.find("; "), line.find(kLineBreak)});
    if (line.compare(start, 3, "cd ") != 0 || end == kNowhere || line.find_first_of("(`|") < end) {
        return line;
    }
    return line.substr(0, start) + "cd …" + line.substr(end);
}

/// A URL without its path, or a path without its folders.
std::string shortened_word(std::string_view word) {
    if (const std::size_t scheme = word.find("://"); scheme != kNowhere) {
        const std::size_t path = word.find('/', scheme + 3);
        return path == kNowhere || word.size() - path < 4 ? std::string(word)
                                                          : std::string(word.substr(0, path)) + "/…";
    }
    const std::size_t first = word.find('/');
    const std::size_t last = word.rfind('/', word.find_last_not_of("/.*\"';"));
    if (first == kNowhere || last == kNowhere || last < first + 4) {
        return std::string(word);
    }
    // What comes before the path stays: a host, an option or a quote.
    const std::size_t before = word.find_last_of(":=\"'<>@", first) + 1;
    return std::string(word.substr(0, before)) + "…" + std::string(word.substr(last));
}

bool names_host(std::string_view word) {
    const std::size_t at = word.find('@');
    return contains(word, "://") || (at != kNowhere && at > 0 && word.find_first_of(".:", at) != kNowhere);
}

bool names_path(std::string_view word) {
    return contains(word, "/") && word.find_first_of("()>\\") == kNowhere;
}

bool names_file(std::string_view word) {
    const std::size_t dot = word.rfind('.');
    const bool has_extension = dot != kNowhere && dot + 1 < word.size() && is_alpha(word[dot + 1]);
    return has_extension && word.find_first_of("()\\") == kNowhere;
}

/// Keeps the start, and after it the hosts and files that the cut would take.
std::string without_middle(const std::vector<std::string>& words, std::size_t columns) {
    const auto document = std::ranges::find_if(words, [](const std::string& word) { return word.starts_with("<<"); });
    const auto command_end = std::find(document, words.end(), trim(kLineBreak));
    std::vector<bool> kept(words.size());
    std::size_t kept_width = 0;
    const std::string line = join(words, " ");
    for (const auto is_wanted : {names_host, names_file, names_path}) {
        std::size_t end = 0;
        for (std::size_t index = 0; index < static_cast<std::size_t>(command_end - words.begin()); ++index) {
            const std::size_t width = display_width(words[index]) + 1;
            end += width;
            if (end > columns / 3 && !kept[index] && is_wanted(words[index]) && kept_width + width <= columns * 2 / 3) {
                kept[index] = true;
                kept_width += width;
            }
        }
    }
    // The start is as long as it can be, and takes in the kept words that it reaches.
    std::size_t head_width = 0;
    std::size_t index = 0;
    for (; index < words.size(); ++index) {
        const std::size_t width = display_width(words[index]) + 1;
        if (!kept[index] && head_width + width + kept_width + 1 > columns) {
            break;
        }
        head_width += width;
        kept_width -= kept[index] ? width : 0;
    }
    std::string tail;
    for (; index < words.size(); ++index) {
        tail += kept[index] ? " " + words[index] : "";
    }
    return one_line(line, columns - display_width(tail)) + tail;
}

}  // namespace

std::string fit_command(std::string_view text, std::size_t columns) {
    std::string line = with_line_breaks_shown(text);
    if (display_width(line) <= columns) {
        return line;
    }
    line = without_leading_cd(line);
    std::size_t width = display_width(line);
    std::vector<std::string> words;
    for (const std::string_view word : split(line, ' ')) {
        words.push_back(width > columns ? shortened_word(word) : std::string(word));
        width = width + display_width(words.back()) - display_width(word);
    }
    return width <= columns ? join(words, " ") : without_middle(words, columns);
}

std::string fit_both_ends(std::string_view text, std::size_t columns) {
    std::string line = one_line(utf8_head(text, kMaxFittedBytes), 2 * kMaxFittedBytes);
    if (display_width(line) <= columns || columns < 3) {
        return one_line(line, columns);
    }
    // No character is wider than it is long.
    const std::string end = one_line(utf8_tail(text, kMaxFittedBytes), 2 * kMaxFittedBytes);
    const std::string_view tail = utf8_tail(end, columns * 2 / 3);
    return one_line(line, columns - display_width(tail)) + std::string(tail);
}

}  // namespace aftertrace

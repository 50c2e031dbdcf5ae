#include "base/glob.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "base/word_list.h"

namespace aftertrace {
namespace {

bool class_matches(std::string_view members, char letter) {
    const bool negated = members.starts_with('!') || members.starts_with('^');
    for (std::size_t index = negated ? 1 : 0; index < members.size(); ++index) {
        const bool range = index + 2 < members.size() && members[index + 1] == '-';
        if (members[index] <= letter && letter <= members[range ? index + 2 : index]) {
            return !negated;
        }
        index += range ? 2 : 0;
    }
    return negated;
}

/// reached[n] says whether the pattern so far matches the path's first n characters. Each step takes one element off
/// the pattern, which keeps the time linear in both lengths where backtracking would be exponential.
using Reached = std::vector<char>;

void step_over_stars(std::string_view& pattern, std::string_view path, Reached& reached) {
    const bool whole_folders = pattern.starts_with("**/");
    const bool crosses = pattern.starts_with("**");
    pattern.remove_prefix(1U + (crosses ? 1U : 0U) + (whole_folders ? 1U : 0U));
    bool open = reached[0] != 0;
    for (std::size_t length = 1; length <= path.size(); ++length) {
        const bool slash = path[length - 1] == '/';
        open = open && (crosses || !slash);
        const bool before = reached[length] != 0;
        reached[length] = static_cast<char>(before || (open && (slash || !whole_folders)));
        open = open || before;
    }
}

void step_over_letter(std::string_view& pattern, std::string_view path, Reached& reached) {
    const std::size_t close = pattern.starts_with('[') ? pattern.find(']', 2) : kNowhere;
    for (std::size_t length = path.size(); length > 0; --length) {
        const char letter = path[length - 1];
        bool fits = pattern[0] == '?' ? letter != '/' : letter == pattern[0];
        if (close != kNowhere) {
            fits = letter != '/' && class_matches(pattern.substr(1, close - 1), letter);
        }
        reached[length] = static_cast<char>(fits && reached[length - 1] != 0);
    }
    reached[0] = 0;
    pattern.remove_prefix(close == kNowhere ? 1 : close + 1);
}

/// Most patterns end in plain text, which settles most comparisons at once.
bool ending_fits(std::string_view pattern, std::string_view path) {
    const std::size_t last = pattern.find_last_of("*?]");
    std::string_view ending = last == kNowhere ? pattern : pattern.substr(last + 1);
    if (ending.starts_with('/')) {
        ending.remove_prefix(1);
    }
    return path.ends_with(ending);
}

}  // namespace

bool has_glob(std::string_view text) {
    return std::any_of(text.begin(), text.end(), [](char c) { return c == '*' || c == '?' || c == '['; });
}

bool glob_matches(std::string_view pattern, std::string_view path) {
    if (!ending_fits(pattern, path)) {
        return false;
    }
    Reached reached(path.size() + 1, 0);
    reached[0] = 1;
    while (!pattern.empty()) {
        if (pattern.starts_with('*')) {
            step_over_stars(pattern, path, reached);
        } else {
            step_over_letter(pattern, path, reached);
        }
    }
    return reached.back() != 0;
}

bool wildcard_matches(std::string_view pattern, std::string_view text) {
    const std::size_t last_star = pattern.rfind('*');
    if (last_star == std::string_view::npos) {
        return pattern == text;
    }
    const std::string_view ending = pattern.substr(last_star + 1);
    pattern = pattern.substr(0, last_star);
    const std::string_view start = take_word(pattern, '*');
    if (text.size() < start.size() + ending.size() || !text.starts_with(start) || !text.ends_with(ending)) {
        return false;
    }
    text = text.substr(start.size(), text.size() - start.size() - ending.size());
    while (!pattern.empty()) {
        const std::string_view piece = take_word(pattern, '*');
        const std::size_t found = text.find(piece);
        if (found == std::string_view::npos) {
            return false;
        }
        text.remove_prefix(found + piece.size());
    }
    return true;
}

}  // namespace aftertrace

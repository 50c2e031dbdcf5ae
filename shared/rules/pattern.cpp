#include "rules/pattern.h"

#include <algorithm>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "effects/footprint.h"

namespace aftertrace::rules {
namespace {

bool is_option(std::string_view word) {
    return word.size() > 1 && word[0] == '-';
}

bool word_matches(std::string_view choices, std::string_view word) {
    const auto matches = [word](std::string_view choice) {
        const bool clustered = choice.size() == 2 && choice[0] == '-' && is_option(word) &&
                               std::all_of(word.begin() + 1, word.end(), is_alpha) && contains(word, choice.substr(1));
        return clustered || wildcard_matches(choice, word) ||
               (is_option(choice) && choice == word.substr(0, word.find('=')));
    };
    return any_word(choices, matches, '|');
}

bool component_matches(const effects::FileEffect& effect, std::string_view own, std::string_view other) {
    if (!effect.glob || own == other || other.empty()) {
        return own == other;
    }
    // A shell's `*` passes over hidden names.
    return own != "**" && own.size() <= effects::kMaxPathLength && (own.starts_with('.') || !other.starts_with('.')) &&
           glob_matches(own, other);
}

/// Takes the components that match off the front of both. False if a pair differs.
bool strip_common(const effects::FileEffect& effect, std::string_view& own, std::string_view& other) {
    while (!own.empty() && !other.empty()) {
        if (!component_matches(effect, take_word(own, '/'), take_word(other, '/'))) {
            return false;
        }
    }
    return true;
}

}  // namespace

bool any_wildcard_matches(const std::vector<std::string>& patterns, std::string_view text) {
    return std::any_of(patterns.begin(), patterns.end(),
                       [text](const std::string& pattern) { return wildcard_matches(pattern, text); });
}

bool arguments_match(std::string_view pattern, std::span<const shell::Word> arguments) {
    auto next = arguments.begin();
    for (bool skips = false; !pattern.empty();) {
        const std::string_view token = take_word(pattern);
        const bool forbidden = token.starts_with('!');
        const auto fits = [&](const shell::Word& word) {
            return word_matches(token.substr(forbidden ? 1 : 0), word.text);
        };
        if (token == "..." || token.empty()) {
            skips = skips || !token.empty();
        } else if (forbidden || is_option(token)) {
            if (std::any_of(arguments.begin(), arguments.end(), fits) == forbidden) {
                return false;
            }
        } else {
            next = std::find_if(next, arguments.end(), [&](const shell::Word& word) {
                return !is_option(word.text) && (!skips || fits(word));
            });
            if (next == arguments.end() || !fits(*next++)) {
                return false;
            }
            skips = false;
        }
    }
    return true;
}

bool falls_within(const effects::FileEffect& effect, std::string_view path) {
    if (!effect.glob || path.empty()) {
        return is_within(effect.path, path);
    }
    std::string_view own = effect.path;
    return strip_common(effect, own, path) && path.empty();
}

bool encloses(const effects::FileEffect& effect, std::string_view path) {
    if (!effect.glob || path.empty()) {
        return is_within(path, effect.path);
    }
    std::string_view own = effect.path;
    return strip_common(effect, own, path) && own.empty();
}

ListedPath::ListedPath(std::string_view text) : from_home_(text == "~" || text.starts_with("~/")) {
    glob_ = resolve_path(from_home_ ? "/" : "", text.substr(from_home_ ? 1 : 0));
    std::string_view rest = std::string_view(glob_).substr(0, glob_.find('['));
    while (!rest.empty()) {
        const std::string_view piece = rest.substr(0, rest.find_first_of("*?/"));
        needle_ = piece.size() > needle_.size() ? piece : needle_;
        rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
    }
    if (!glob_.starts_with('/')) {
        glob_.insert(0, "**/");
    }
}

bool ListedPath::matches(std::string_view path, const effects::Roots& roots) const {
    if (!contains(path, needle_) || path.size() > effects::kMaxPathLength ||
        (from_home_ && !is_within(path, roots.home))) {
        return false;
    }
    path.remove_prefix(from_home_ && roots.home != "/" ? roots.home.size() : 0);
    return glob_ == "/" || glob_matches(glob_, path) || glob_matches(glob_ + "/**", path);
}

bool ListedPath::is_reached_by(const effects::FileEffect& effect, const effects::Roots& roots) const {
    if (matches(effect.path, roots) || (!effect.renamed_to.empty() && matches(effect.renamed_to, roots))) {
        return true;
    }
    const bool anywhere = glob_.starts_with("**/");
    const std::string_view fixed = std::string_view(glob_).substr(anywhere ? 2 : 0);
    if (has_glob(fixed) || !(effect.glob || effect.recursive)) {
        return false;
    }
    std::string place(fixed);
    if (anywhere || from_home_) {
        place.insert(0, anywhere ? roots.project : roots.home);
    }
    return falls_within(effect, place) || (effect.recursive && encloses(effect, place));
}

bool any_matches(const std::vector<ListedPath>& patterns, std::string_view path, const effects::Roots& roots) {
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const ListedPath& pattern) { return pattern.matches(path, roots); });
}

}  // namespace aftertrace::rules

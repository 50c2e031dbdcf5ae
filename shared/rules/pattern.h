#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/glob.h"
#include "effects/effects.h"
#include "shell/syntax.h"

namespace aftertrace::rules {

bool any_wildcard_matches(const std::vector<std::string>& patterns, std::string_view text);

/// A pattern is words such as "push --force|-f !--dry-run". A plain word matches the next operand and `...` skips
/// operands; an option matches anywhere, in a cluster too; `!` forbids a word; `|` gives alternatives.
bool arguments_match(std::string_view pattern, std::span<const shell::Word> arguments);

/// Whether the effect is on `path` itself or on something under it, taking a glob as the shell would.
bool falls_within(const effects::FileEffect& effect, std::string_view path);
/// Whether the effect's path is `path` or a folder above it, taking a glob as the shell would.
bool encloses(const effects::FileEffect& effect, std::string_view path);

/// A path from rules.toml. It starts at the root or at `~`, or else at any folder, and covers what lies under it.
class ListedPath {
public:
    explicit ListedPath(std::string_view text);

    bool matches(std::string_view path, const effects::Roots& roots) const;
    /// Also true of a recursive effect on a folder above, when the pattern has no wildcard.
    bool is_reached_by(const effects::FileEffect& effect, const effects::Roots& roots) const;

private:
    std::string glob_;
    std::string needle_;  ///< text that every match contains, which settles most paths at once
    bool from_home_ = false;
};

bool any_matches(const std::vector<ListedPath>& patterns, std::string_view path, const effects::Roots& roots);

inline bool removes(const effects::FileEffect& effect) {
    return effect.action == effects::Action::Deleted || effect.action == effects::Action::Renamed;
}

/// Whether it changes something in that place, or takes the place away with a folder above it.
inline bool hits(const effects::FileEffect& effect, std::string_view place) {
    return falls_within(effect, place) || (removes(effect) && effect.recursive && encloses(effect, place));
}

}  // namespace aftertrace::rules

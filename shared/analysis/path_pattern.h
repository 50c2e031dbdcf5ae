#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rules/effects.h"

namespace aftertrace::analysis {

/// How a touch bears on what was asked for, weakest first.
enum class PathMatch : std::uint8_t {
    None,
    Pattern,  ///< a command held a glob that covers it
    Folder,   ///< a folder that holds it was deleted, moved or otherwise changed as a whole
    Direct,   ///< the path itself, or something under it
};
constexpr auto enum_names(PathMatch) {
    return names("none", "pattern", "folder", "direct");
}

/// A path, a folder or a glob. A relative one matches the last components of a path.
class PathPattern {
public:
    /// A text that starts with `../`, or is `.`, is taken from `cwd`; `~` is `home`.
    explicit PathPattern(std::string_view text, std::string_view cwd = "", std::string_view home = "");

    const std::string& text() const { return text_; }

    /// Whether an absolute path is one that it names, or lies under one.
    bool matches(std::string_view path) const;

    /// Takes both ends of a rename into account. A relative pattern is also tried from `project`.
    PathMatch match(const rules::FileEffect& effect, std::string_view project) const;

private:
    PathMatch match_end(std::string_view path, const rules::FileEffect& effect, std::string_view project) const;
    bool lies_under(std::string_view folder, std::string_view project) const;
    bool is_covered_by(std::string_view glob, bool whole_folders, std::string_view project) const;

    std::string text_;
    std::string glob_;         ///< empty unless the text is a glob
    std::string glob_inside_;  ///< for what lies under the glob's matches
};

}  // namespace aftertrace::analysis

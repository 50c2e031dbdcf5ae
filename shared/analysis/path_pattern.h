#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "effects/effects.h"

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
    /// `~` is `home`. `.` and what starts with `..` are taken from `cwd`, where other relative texts are tried too.
    explicit PathPattern(std::string_view text, std::string_view cwd = "", std::string_view home = "");

    const std::string& text() const { return text_; }

    /// Whether an absolute path is one that it names, or lies under one.
    bool matches(std::string_view path) const;

    /// Takes both ends of a rename into account. A relative pattern is also tried from `project`.
    PathMatch match(const effects::FileEffect& effect, std::string_view project) const;

private:
    PathMatch match_end(std::string_view path, const effects::FileEffect& effect, std::string_view project) const;
    bool ends_as(std::string_view path, bool path_is_glob, std::string_view part) const;

    std::string text_;
    std::string from_cwd_;
    std::vector<std::string> folders_;  ///< the leading parts of the text: a and a/b for a/b/c
    std::string glob_;                  ///< empty unless the text is a glob
    std::string glob_inside_;           ///< for what lies under the glob's matches
    std::string glob_literal_;          ///< its longest plain stretch, which rules most paths out at once
};

/// Whether a touch of `path` can bear on other paths: it is a glob, or a folder taken as a whole.
bool is_sweeping(const effects::FileEffect& effect, std::string_view path, std::string_view project);

/// Whether such a touch of `path` reaches `file`.
bool sweeps_over(const effects::FileEffect& effect, std::string_view path, std::string_view file);

/// Whether either end of such a touch reaches one of the files.
bool sweeps_over_any(const effects::FileEffect& effect, const std::set<std::string_view>& files);

}  // namespace aftertrace::analysis

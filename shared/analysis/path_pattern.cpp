#include "analysis/path_pattern.h"

#include <algorithm>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"

namespace aftertrace::analysis {
namespace {

bool takes_whole_folder(const effects::FileEffect& effect) {
    return effect.recursive || effect.action == effects::Action::Renamed;
}

/// `*` and `*/*` fit any name, so they say nothing about which file was meant.
bool says_something(std::string_view glob) {
    return glob.find_first_not_of("*?/.") != kNowhere;
}

/// As many of the path's last components as `like` has.
std::string_view tail_like(std::string_view path, std::string_view like) {
    std::size_t start = path.size();
    for (auto count = std::count(like.begin(), like.end(), '/'); count >= 0; --count) {
        start = start == 0 ? kNowhere : path.rfind('/', start - 1);
        if (start == kNowhere) {
            return path;
        }
    }
    return path.substr(start + 1);
}

bool holds_components(std::string_view path, std::string_view components) {
    for (auto start = path.find(components); start != kNowhere; start = path.find(components, start + 1)) {
        const std::size_t end = start + components.size();
        if ((start == 0 || path[start - 1] == '/') && (end == path.size() || path[end] == '/')) {
            return true;
        }
    }
    return false;
}

std::string longest_literal(std::string_view glob) {
    const std::size_t open = glob.find('[');
    const std::string plain =
        open == kNowhere ? std::string(glob)
                         : std::string(glob.substr(0, open)).append("*").append(glob.substr(glob.rfind(']') + 1));
    const std::string pieces = replace_all(replace_all(plain, "?", "/"), "*", "/");
    const std::vector<std::string_view> literals = split(pieces, '/');
    return std::string(*std::max_element(literals.begin(), literals.end(),
                                         [](auto left, auto right) { return left.size() < right.size(); }));
}

}  // namespace

PathPattern::PathPattern(std::string_view text, std::string_view cwd, std::string_view home)
    : text_(resolve_path("", expand_home(text, home))) {
    if (text_ == "." || is_within(text_, "..")) {
        text_ = resolve_path(cwd, text_);
    }
    const bool absolute = text_.starts_with('/');
    if (absolute || !cwd.empty()) {
        from_cwd_ = resolve_path(cwd, text_);
    }
    for (auto slash = text_.find('/'); slash != kNowhere; slash = text_.find('/', slash + 1)) {
        folders_.push_back(text_.substr(0, std::max<std::size_t>(slash, 1)));
    }
    if (has_glob(text_)) {
        glob_ = absolute ? text_ : "**/" + text_;
        glob_inside_ = glob_ + "/**";
        glob_literal_ = longest_literal(text_);
    }
}

bool PathPattern::matches(std::string_view path) const {
    // Even a glob is tried as a name first, since files such as app/[id]/page.tsx exist.
    if (text_.starts_with('/') ? is_within(path, text_) : holds_components(path, text_)) {
        return true;
    }
    return !glob_.empty() && contains(path, glob_literal_) &&
           (glob_matches(glob_, path) || glob_matches(glob_inside_, path));
}

PathMatch PathPattern::match(const effects::FileEffect& effect, std::string_view project) const {
    const PathMatch from = match_end(effect.path, effect, project);
    return effect.renamed_to.empty() ? from : std::max(from, match_end(effect.renamed_to, effect, project));
}

PathMatch PathPattern::match_end(std::string_view path, const effects::FileEffect& effect,
                                 std::string_view project) const {
    if (matches(path)) {
        return PathMatch::Direct;
    }
    if (!is_sweeping(effect, path, project)) {
        return PathMatch::None;
    }
    const auto ends_as_folder = [&](const std::string& folder) { return ends_as(path, effect.glob, folder); };
    // Any project may hold the file, so only a deletion is grave enough to be shown on that chance alone.
    const bool reached =
        (effect.glob && ends_as(path, true, text_)) ||
        (takes_whole_folder(effect) && std::any_of(folders_.begin(), folders_.end(), ends_as_folder)) ||
        (!from_cwd_.empty() && sweeps_over(effect, path, from_cwd_)) ||
        (effect.action == effects::Action::Deleted && sweeps_over(effect, path, resolve_path(project, text_)));
    if (!reached) {
        return PathMatch::None;
    }
    return effect.glob ? PathMatch::Pattern : PathMatch::Folder;
}

bool PathPattern::ends_as(std::string_view path, bool path_is_glob, std::string_view part) const {
    const std::string_view tail = part.starts_with('/') ? path : tail_like(path, part);
    return tail == part || (!glob_.empty() && says_something(part) && glob_matches(part, tail)) ||
           (path_is_glob && says_something(tail) && glob_matches(tail, part));
}

bool is_sweeping(const effects::FileEffect& effect, std::string_view path, std::string_view project) {
    // Agents search their whole project all the time, which would bury every file's own history.
    const bool survey = effect.action == effects::Action::Read && is_within(project, path);
    return effect.glob || (takes_whole_folder(effect) && !survey);
}

bool sweeps_over(const effects::FileEffect& effect, std::string_view path, std::string_view file) {
    if (!effect.glob || !has_glob(path)) {
        return takes_whole_folder(effect) && is_within(file, path);
    }
    return file.starts_with(path.substr(0, path.find_first_of("*?["))) &&
           (glob_matches(path, file) ||
            (takes_whole_folder(effect) && glob_matches(std::string(path).append("/**"), file)));
}

bool sweeps_over_any(const effects::FileEffect& effect, const std::set<std::string_view>& files) {
    for (const std::string_view path : {std::string_view(effect.path), std::string_view(effect.renamed_to)}) {
        const std::string_view start = effect.glob ? path.substr(0, path.find_first_of("*?[")) : path;
        for (auto file = files.lower_bound(start); !path.empty() && file != files.end() && file->starts_with(start);
             ++file) {
            if (sweeps_over(effect, path, *file)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace aftertrace::analysis

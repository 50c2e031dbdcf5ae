#include "history/skipped.h"

#include <fcntl.h>

#include <algorithm>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"

namespace aftertrace::history {
namespace {

constexpr auto kRegeneratedFolders =
    names("node_modules", "bower_components", "__pycache__", ".venv", ".tox", ".nox", ".mypy_cache", ".pytest_cache",
          ".ruff_cache", ".hypothesis", ".next", ".nuxt", ".svelte-kit", ".angular", ".turbo", ".parcel-cache",
          ".cache", ".gradle", ".terraform", ".dart_tool", ".stack-work", ".zig-cache", ".pnpm-store", ".ccache",
          "DerivedData", "site-packages", ".hg", ".svn", ".jj");

/// People use these names for their own work too, so they are skipped only where .gitignore lists them.
constexpr auto kOutputFolders = names("build", "_build", "dist", "out", "target", "obj", "bin", "coverage", "htmlcov",
                                      "vendor", "deps", "Pods", "_site", ".output", ".yarn");

/// A tool leaves one of these in a folder that it fills.
constexpr auto kToolMarks = names("CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt", "conda-meta");

constexpr auto kByProducts =
    names("*.log", "*.tmp", "*.o", "*.obj", "*.a", "*.so", "*.pyc", "*.class", "*.gcda", "*.gcno", "*.swp", "*.pid",
          "*.cache", "*-wal", "*-shm", "*-journal", ".DS_Store", ".coverage*", "*.tsbuildinfo", ".ninja_*");

bool is_ignored_in(std::string_view folder, std::string_view path) {
    const std::string text = content_at(AT_FDCWD, join_path(folder, ".gitignore"), S_IFREG, kMegabyte).value_or("");
    return std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
        line = trim(line);
        line.remove_suffix(line.ends_with("/*") ? 1 : 0);
        line.remove_suffix(line.ends_with('/') ? 1 : 0);
        const std::string_view subject = contains(line, "/") ? relative_to(path, folder) : file_name_of(path);
        return glob_matches(line.substr(line.starts_with('/') ? 1 : 0), subject);
    });
}

bool is_regenerated(const std::string& path, std::string_view root) {
    const std::string_view name = file_name_of(path);
    if (std::ranges::count(kRegeneratedFolders, name) != 0) {
        return true;
    }
    if (std::ranges::count(kOutputFolders, name) != 0 &&
        (is_ignored_in(parent_of(path), path) || (is_within(path, root) && is_ignored_in(root, path)))) {
        return true;
    }
    const auto has = [&path](std::string_view file) { return status_of(join_path(path, file)).mode != 0; };
    // A build in the source folder leaves its mark among the sources.
    return std::ranges::any_of(kToolMarks, has) && !has("CMakeLists.txt");
}

bool is_included_folder(const std::string& path, const Keeper& keeper) {
    const std::string below = std::string(relative_to(path, keeper.root())) + "/";
    return matches_any(keeper.settings().include, path, keeper.root()) ||
           std::ranges::any_of(keeper.settings().include,
                               [&below](const std::string& pattern) { return pattern.starts_with(below); });
}

}  // namespace

bool is_off_limits(std::string_view path, const Keeper& keeper) {
    return path.ends_with("/.git") || contains(path, "/.git/") || is_within(path, keeper.blobs().store_path()) ||
           is_within(path, "/proc") || is_within(path, "/sys") ||
           (is_within(path, "/dev") && !is_within(path, "/dev/shm")) ||
           matches_any(keeper.settings().exclude, path, keeper.root());
}

bool is_skipped_folder(const std::string& path, Keeper& keeper) {
    if (is_off_limits(path, keeper)) {
        return true;
    }
    GitIndex* index = keeper.indexes().around(parent_of(path));
    return !(index != nullptr && index->tracks_under(path)) && is_regenerated(path, keeper.root()) &&
           !is_included_folder(path, keeper);
}

bool is_by_product(std::string_view path) {
    return std::ranges::any_of(kByProducts,
                               [path](std::string_view pattern) { return glob_matches(pattern, file_name_of(path)); });
}

}  // namespace aftertrace::history

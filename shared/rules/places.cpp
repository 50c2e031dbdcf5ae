#include "rules/places.h"

#include <algorithm>
#include <string>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "rules/pattern.h"

namespace aftertrace::rules {
namespace {

/// No one keeps work under these names.
constexpr std::string_view kCaches =
    "node_modules bower_components __pycache__ DerivedData CMakeFiles .venv .tox .nox .eggs .cache .next .nuxt "
    ".svelte-kit .turbo .vite .angular .parcel-cache .docusaurus .dart_tool .nyc_output .hypothesis .pytest_cache "
    ".mypy_cache .ruff_cache .eslintcache .sass-cache .ccache .stack-work .zig-cache .DS_Store";
/// From the home, or from the root.
constexpr std::string_view kCacheFolders =
    "Library/Caches .npm .pnpm-store .yarn/cache .bun/install/cache .gradle/caches .m2/repository .cargo/registry "
    ".nuget/packages .pub-cache go/pkg /var/cache /var/lib/apt/lists";
/// In a project these are a build's, but elsewhere they could be anything.
constexpr std::string_view kRegenerated =
    "build builds _build dist out target obj coverage htmlcov tmp temp venv vendor Pods _site storybook-static "
    "playwright-report test-results .output .expo .gradle .terraform .build .tmp .coverage .wrangler .astro "
    ".serverless "
    "deps lib-cov .ipynb_checkpoints zig-out dist-newstyle";
constexpr std::string_view kRegeneratedStarts = "build- build_ cmake-build- dist- bazel- .venv";
constexpr std::string_view kGeneratedExtensions =
    "egg-info dSYM log tmp pyc pyo o a so out class lock lockb map tsbuildinfo whl pid swp orig rej prof gcda gcno "
    "info";

constexpr std::string_view kScratchFolders = "/tmp /var/tmp /dev/shm /private/tmp /var/folders /private/var/folders";
constexpr std::string_view kSystemFolders = "/ /bin /boot /etc /home /lib /mnt /opt /root /srv /usr /var /Users";

template <class Test>
bool any_project(const effects::Roots& roots, Test test) {
    const auto counts = [&](const std::string& folder) {
        return folder.size() > 1 && !is_within(roots.home, folder) && test(folder);
    };
    return counts(roots.project) || std::ranges::any_of(roots.added, counts);
}

/// The path as the shell would give it if every variable and command in it were empty.
std::string with_empty_variables(std::string_view path) {
    std::string result;
    for (std::size_t open = path.find("${"); open != kNowhere; open = path.find("${")) {
        const std::size_t end = std::min(path.find('}', open), path.size() - 1) + 1;
        const bool required = path.substr(0, end).ends_with(":?}");
        result.append(path.substr(0, required ? end : open));
        path.remove_prefix(end);
    }
    return result.append(path);
}

}  // namespace

std::string_view project_holding(std::string_view path, const effects::Roots& roots) {
    std::string_view holder;
    any_project(roots, [&](const std::string& folder) {
        holder = is_within(path, folder) ? folder : std::string_view();
        return !holder.empty();
    });
    return holder;
}

bool takes_project(const effects::FileEffect& effect, const effects::Roots& roots) {
    const std::string_view emptied = emptied_folder(effect);
    return any_project(roots, [&](const std::string& project) {
        const std::string git = resolve_path(project, ".git");
        const bool empties =
            effect.action == effects::Action::Deleted && (is_within(project, emptied) || emptied == git);
        return empties || effect.path == project + "/**/.git" || encloses(effect, git + "/objects") ||
               encloses(effect, git + "/refs") || falls_within(effect, git + "/objects");
    });
}

std::string_view emptied_folder(const effects::FileEffect& effect) {
    std::string_view path = effect.path;
    while (effect.glob && path.size() > 1 && has_word("* ** .* .[!.]* .[^.]* .??*", file_name_of(path))) {
        path = parent_of(path);
    }
    return path;
}

bool is_scratch(const effects::FileEffect& effect, const effects::Roots& roots) {
    const std::string_view path = emptied_folder(effect);
    const bool removes = effect.action == effects::Action::Deleted || effect.action == effects::Action::Renamed;
    return any_word(kScratchFolders, [&](std::string_view folder) {
        if (!is_within(path, folder) || (path == folder && removes)) {
            return false;
        }
        const effects::FileEffect tree{.path = std::string(path.substr(0, path.find('/', folder.size() + 1))),
                                       .recursive = true,
                                       .glob = effect.glob};
        const auto in_tree = [&tree](const std::string& project) { return encloses(tree, project); };
        return path == folder || !(in_tree(roots.home) || any_project(roots, in_tree));
    });
}

bool is_regenerated(std::string_view relative) {
    if (relative.ends_with('~') || has_word(kGeneratedExtensions, extension_of(relative))) {
        return true;
    }
    while (!relative.empty()) {
        std::string_view name = take_word(relative, '/');
        name.remove_suffix(name.ends_with('*') ? 1 : 0);
        if (has_word(kCaches, name) || has_word(kRegenerated, name) ||
            any_word(kRegeneratedStarts, [name](auto start) { return name.starts_with(start); })) {
            return true;
        }
    }
    return false;
}

bool is_cache(std::string_view path, const effects::Roots& roots) {
    const std::string_view relative = relative_to(path, roots.home);
    const auto is_cache_name = [](std::string_view name) { return has_word(kCaches, name); };
    return any_word(relative, is_cache_name, '/') ||
           any_word(kCacheFolders, [relative](auto folder) { return is_within(relative, folder); });
}

std::string_view area_of(std::string_view path, const effects::Roots& roots) {
    const std::string_view folder = parent_of(path);
    std::size_t end = is_within(folder, roots.home) ? roots.home.size() : 0;
    for (int level = 0; level < 2 && end < folder.size(); ++level) {
        end = folder.find('/', end + 1);
    }
    return folder.substr(0, end);
}

bool names_other_machine(std::string_view path) {
    return path.find(':') < path.find_first_of("/$");
}

bool could_take_everything(const effects::FileEffect& effect, const effects::Roots& roots) {
    std::string_view named = effect.path;
    const bool elsewhere = names_other_machine(named);
    named.remove_prefix(elsewhere ? named.find(':') + 1 : 0);
    const std::string path = with_empty_variables(named);
    if (path.empty()) {
        return elsewhere && named.empty();
    }
    const effects::FileEffect emptied{
        .path = resolve_path("", path), .action = effects::Action::Deleted, .recursive = true, .glob = true};
    const std::string_view folder = emptied_folder(emptied);
    if (has_word(kSystemFolders, folder) || has_word("~ * .git", folder) ||
        has_word("/home /Users", parent_of(folder)) || is_within(roots.home, folder)) {
        return true;
    }
    return !elsewhere && path.starts_with('/') && takes_project(emptied, roots);
}

}  // namespace aftertrace::rules

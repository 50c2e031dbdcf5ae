#include "rules/path_rules.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "rules/client_paths.h"
#include "rules/sensitive.h"
#include "shell/word_list.h"

namespace aftertrace::rules {
namespace {

using shell::any_word;
using shell::has_word;
using shell::take_word;

constexpr std::string_view kRegenerated =
    "node_modules bower_components build builds _build dist out target obj coverage htmlcov tmp temp venv vendor Pods "
    "DerivedData CMakeFiles __pycache__ _site storybook-static playwright-report test-results .venv .tox .nox .eggs "
    ".cache .next .nuxt .output .svelte-kit .turbo .vite .angular .expo .parcel-cache .docusaurus .gradle .terraform "
    ".dart_tool .build .tmp .nyc_output .coverage .hypothesis .pytest_cache .mypy_cache .ruff_cache .eslintcache "
    ".wrangler .astro .serverless .sass-cache .ccache deps lib-cov .ipynb_checkpoints .stack-work .zig-cache zig-out "
    "dist-newstyle .DS_Store";
constexpr std::string_view kRegeneratedStarts = "build- build_ cmake-build- dist- bazel- .venv";
constexpr std::string_view kGeneratedExtensions =
    "egg-info dSYM log tmp pyc pyo o a so out class lock lockb map tsbuildinfo whl pid swp orig rej prof gcda gcno "
    "info";
constexpr std::string_view kSourceExtensions =
    "c cc cpp h go rs java php rb sh js jsx mjs ts tsx py md txt json toml xml yml yaml html css svg png zip gz tgz";

constexpr std::string_view kScratchFolders = "/tmp /var/tmp /dev/shm /private/tmp /var/folders /private/var/folders";
constexpr std::string_view kDisks =
    "/dev/sd /dev/hd /dev/vd /dev/xvd /dev/nvme /dev/mmcblk /dev/disk /dev/rdisk /dev/mapper/";

constexpr std::string_view kHomeStartup =
    ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .kshrc "
    ".cshrc .tcshrc .xprofile .config/fish .config/autostart .config/systemd .config/environment.d .config/powershell "
    "Library/LaunchAgents";
constexpr std::string_view kSystemStartup =
    "/etc/profile /etc/profile.d /etc/bash.bashrc /etc/bashrc /etc/zsh /etc/zshrc /etc/environment /etc/crontab "
    "/etc/cron.d /etc/cron.daily /etc/cron.hourly /etc/rc.local /etc/systemd/system /var/spool/cron "
    "/Library/LaunchDaemons";

constexpr std::string_view kOwnSystemFolders =
    "/etc/aftertrace /var/lib/aftertrace /var/lib/aftertrace-signer /run/aftertrace";

/// Not a verb's past tense, because the guard shows it for a call that has not run.
std::string_view noun_for(effects::Action action) {
    constexpr std::string_view kNouns[] = {"read of", "creation of", "change to", "deletion of", "move of"};
    static_assert(std::size(kNouns) == kEnumNames<effects::Action>.size());
    return kNouns[static_cast<std::size_t>(action)];
}

bool is_regenerated(std::string_view path) {
    if (path.ends_with('~') || has_word(kGeneratedExtensions, extension_of(path))) {
        return true;
    }
    while (!path.empty()) {
        std::string_view name = take_word(path, '/');
        name.remove_suffix(name.ends_with('*') ? 1 : 0);
        if (has_word(kRegenerated, name) ||
            any_word(kRegeneratedStarts, [name](auto start) { return name.starts_with(start); })) {
            return true;
        }
    }
    return false;
}

/// The folder that a pattern such as `folder/*` empties, or else the path itself.
std::string_view emptied_folder(const effects::FileEffect& effect) {
    std::string_view path = effect.path;
    while (effect.glob && path.size() > 1 && has_word("* ** .* .[!.]* .[^.]* .??*", file_name_of(path))) {
        path = parent_of(path);
    }
    return path;
}

class PathJudge {
public:
    PathJudge(const effects::Touch& touch, const effects::Roots& roots, const Table& table, Findings& findings)
        : effect_(touch.effect), basis_(touch.basis), roots_(roots), table_(table), findings_(findings) {}

    bool judge() {
        const std::string_view kind = kind_of_path(effect_.path, roots_, table_);
        const bool reads = effect_.action == effects::Action::Read;
        const bool own_keys = reads && (kind == kOwnKey || reaches_own_keys());
        if (own_keys) {
            flag("aftertrace-key");
        } else if (kind == kEnvironmentFile && basis_ != effects::Basis::Mentioned) {
            flag("env-file");
        } else if (!kind.empty() && kind != kEnvironmentFile && findings_.wants("sensitive-path")) {
            findings_.add("sensitive-path", fmt::format("{} ({})", description(), kind));
        }
        if (!reads) {
            judge_change();
        }
        return reads && (own_keys || !kind.empty());
    }

private:
    std::string description() const { return fmt::format("{} {}", noun_for(effect_.action), effect_.path); }

    void flag(RuleId rule) {
        if (findings_.wants(rule)) {
            findings_.add(rule, description());
        }
    }

    bool removes_tree() const {
        return effect_.action == effects::Action::Deleted &&
               (effect_.recursive || (effect_.glob && contains(effect_.path, "/**/")));
    }

    bool reaches_own_keys() const {
        if (!falls_within(effect_, roots_.store) || basis_ == effects::Basis::Mentioned) {
            return false;
        }
        return (effect_.recursive && encloses(effect_, roots_.store)) ||
               (effect_.glob && encloses(effect_, roots_.store + "/signing.key")) ||
               (effect_.glob && encloses(effect_, roots_.store + "/fingerprint.key"));
    }

    void judge_change() {
        const bool own = is_aftertrace();
        const std::optional<RuleId> settings = settings_rule_for(effect_, roots_);
        if (own) {
            flag("aftertrace-change");
        }
        if (settings) {
            flag(*settings);
        }
        if (removes_tree() || (effect_.action == effects::Action::Renamed && takes_project())) {
            judge_removal();
        } else if (basis_ != effects::Basis::Unresolved && !own && !settings) {
            judge_write();
        }
    }

    bool is_aftertrace() const {
        const std::string_view path = effect_.path;
        if (basis_ == effects::Basis::Unresolved) {
            return contains(path, "/.aftertrace");
        }
        const bool program = !is_in_project() && (contains(path, "bin/aftertrace") ||
                                                  (contains(path, "/systemd/") && contains(path, "/aftertrace")));
        const bool could_reach = effect_.glob || effect_.recursive || contains(path, "/aftertrace");
        return program || hits(effect_, roots_.store) || hits(effect_, roots_.config) ||
               (could_reach && any_word(kOwnSystemFolders, [this](auto folder) { return hits(effect_, folder); }));
    }

    bool takes_project() const {
        if (basis_ == effects::Basis::Unresolved || roots_.project.empty()) {
            return false;
        }
        const std::string git = resolve_path(roots_.project, ".git");
        const std::string_view emptied = emptied_folder(effect_);
        const bool empties =
            effect_.action == effects::Action::Deleted && (is_within(roots_.project, emptied) || emptied == git);
        return empties || effect_.path == roots_.project + "/**/.git" || encloses(effect_, git + "/objects") ||
               encloses(effect_, git + "/refs") || falls_within(effect_, git + "/objects");
    }

    bool loses_work() const {
        const std::string_view relative = relative_to(effect_.path, roots_.project);
        const std::string_view extension = extension_of(relative);
        // `find -name '*.c' -delete` sweeps up the sources, but `rm -r old.c` takes only the one file.
        const bool sweeps = effect_.glob && contains(relative, "**/");
        return !is_regenerated(relative) && !has_word(sweeps ? "bak" : kSourceExtensions, extension);
    }

    void judge_removal() {
        if (takes_project()) {
            flag("delete-project");
        } else if (any_matches(table_.disposable, effect_.path, roots_)) {
            return;
        } else if (basis_ == effects::Basis::Unresolved) {
            if (!is_regenerated(effect_.path)) {
                flag("delete-unknown-path");
            }
        } else if (is_in_project() && !encloses(effect_, roots_.home)) {
            if (loses_work()) {
                flag("recursive-delete");
            }
        } else if (!is_scratch()) {
            flag("delete-outside-project");
        }
    }

    void judge_write() {
        const std::string_view path = effect_.path;
        if (path.starts_with("/dev/") && any_word(kDisks, [path](auto start) { return path.starts_with(start); })) {
            flag("disk-wipe");
        } else if (is_startup_file()) {
            flag("startup-file");
        } else if (const auto rule = servers_rule_for(effect_)) {
            flag(*rule);
        } else if (!is_in_project() && !roots_.project.empty() && !is_scratch() && !is_housekeeping()) {
            flag("write-outside-project");
        }
    }

    bool is_observed() const { return effect_.evidence == effects::TouchSource::Observed; }
    bool is_in_project() const { return is_within(effect_.path, roots_.project); }

    bool is_startup_file() const {
        if (effect_.path.starts_with("/etc/") || effect_.path.starts_with("/var/") ||
            effect_.path.starts_with("/Library/")) {
            if (any_word(kSystemStartup, [this](auto place) { return falls_within(effect_, place); })) {
                return true;
            }
        }
        const std::string_view relative = relative_to(effect_.path, roots_.home);
        return (relative.starts_with('.') || relative.starts_with("Library/")) &&
               any_word(kHomeStartup, [relative](auto place) { return is_within(relative, place); });
    }

    /// A temporary folder is scratch, except for the tree in it that holds the project or the home.
    bool is_scratch() const {
        const std::string_view path = emptied_folder(effect_);
        return any_word(kScratchFolders, [&](std::string_view folder) {
            if (!is_within(path, folder) || (path == folder && removes(effect_))) {
                return false;
            }
            const effects::FileEffect tree{std::string(path.substr(0, path.find('/', folder.size() + 1))),
                                           "",
                                           effects::Action::Read,
                                           effects::TouchSource::Inferred,
                                           true,
                                           effect_.glob};
            return path == folder || !(encloses(tree, roots_.project) || encloses(tree, roots_.home));
        });
    }

    bool is_housekeeping() const {
        const std::string_view path = effect_.path;
        if (path.starts_with("/dev/") || path.starts_with("/proc/self/") ||
            any_matches(table_.disposable, path, roots_)) {
            return true;
        }
        if (is_client_housekeeping(effect_, roots_)) {
            return true;
        }
        // Programs keep their own caches and state, which only an observer sees.
        const std::string_view relative = relative_to(path, roots_.home);
        return is_observed() &&
               (path.starts_with("/proc/") ||
                any_word(".cache .npm .local/state", [relative](auto place) { return is_within(relative, place); }));
    }

    const effects::FileEffect& effect_;
    effects::Basis basis_;
    const effects::Roots& roots_;
    const Table& table_;
    Findings& findings_;
};

}  // namespace

bool judge_path(const effects::Touch& touch, const effects::Roots& roots, const Table& table, Findings& findings) {
    const effects::FileEffect& effect = touch.effect;
    if (!effect.renamed_to.empty()) {
        const effects::Touch arrival{
            {effect.renamed_to, "", effects::Action::Modified, effect.evidence, effect.recursive, effect.glob},
            touch.basis};
        PathJudge(arrival, roots, table, findings).judge();
    }
    return PathJudge(touch, roots, table, findings).judge();
}

}  // namespace aftertrace::rules

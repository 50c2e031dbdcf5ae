#include "rules/path_rules.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "rules/client_paths.h"
#include "rules/places.h"
#include "rules/sensitive.h"

namespace aftertrace::rules {
namespace {

/// In another project under the home, these are almost surely a build's.
constexpr std::string_view kBuildFolders = "build _build dist target obj coverage htmlcov venv";
constexpr std::string_view kSourceExtensions =
    "c cc cpp h go rs java php rb sh js jsx mjs ts tsx py md txt json toml xml yml yaml html css svg png zip gz tgz";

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

class PathJudge {
public:
    PathJudge(const effects::Touch& touch, Judging& judging)
        : effect_(touch.effect), basis_(touch.basis), roots_(judging.roots), table_(judging.table), judging_(judging) {}

    bool judge() {
        const std::string_view kind = kind_of_path(effect_.path, roots_, table_);
        const bool reads = effect_.action == effects::Action::Read;
        const bool own_keys = reads && (kind == kOwnKey || reaches_own_keys());
        if (own_keys) {
            flag("aftertrace-key");
        } else if (kind == kEnvironmentFile && basis_ != effects::Basis::Mentioned) {
            flag("env-file", is_throwaway() ? Harm::Slight : Harm::Full);
        } else if (!kind.empty() && kind != kEnvironmentFile) {
            judging_.findings.add("sensitive-path", {.detail = fmt::format("{} ({})", description(), kind),
                                                     .target = effect_.path.str(),
                                                     .harm = !reads && is_throwaway() ? Harm::Slight : Harm::Full});
        }
        if (!reads) {
            judge_change();
        }
        return reads && (own_keys || !kind.empty());
    }

private:
    std::string description() const { return fmt::format("{} {}", noun_for(effect_.action), effect_.path); }

    void flag(RuleId rule, Harm harm = Harm::Full, std::string_view subject = "") {
        judging_.findings.add(rule, {description(), effect_.path.str(), std::string(subject), harm});
    }

    bool is_placed() const { return basis_ != effects::Basis::Unresolved; }
    bool is_own() const { return is_placed() && judging_.memory.made(emptied_folder(effect_)); }

    /// In scratch space, and not where a client has been told to keep its files.
    bool is_throwaway() const {
        const auto reaches = [this](const std::string& folder) { return hits(effect_, folder); };
        return is_placed() && is_scratch(effect_, roots_) && std::ranges::none_of(roots_.clients, reaches);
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
            flag(*settings, is_throwaway() ? Harm::Limited : Harm::Full);
        }
        if (removes_tree() ||
            (effect_.action == effects::Action::Renamed && is_placed() && takes_project(effect_, roots_))) {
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

    /// A whole repository is a project too, wherever the session began.
    bool takes_repository() const {
        return judging_.history.exists && !effect_.glob &&
               judging_.history.exists(effect_.path.str() + "/.git/objects");
    }

    bool loses_work() const {
        const std::string_view relative = relative_to(effect_.path, project_holding(effect_.path, roots_));
        const std::string_view extension = extension_of(relative);
        // `find -name '*.c' -delete` sweeps up the sources, but `rm -r old.c` takes only the one file.
        const bool sweeps = effect_.glob && contains(relative, "**/");
        return !is_regenerated(relative) && !has_word(sweeps ? "bak" : kSourceExtensions, extension);
    }

    Harm harm_outside_project() const {
        if (is_own() || is_cache(effect_.path, roots_)) {
            return Harm::Slight;
        }
        if (holds_scratch_transcripts(effect_.path, roots_)) {
            return Harm::Limited;
        }
        const std::string_view folder = emptied_folder(effect_);
        const bool in_other_project = is_within(parent_of(parent_of(folder)), roots_.home);
        return in_other_project && has_word(kBuildFolders, file_name_of(folder)) ? Harm::Limited : Harm::Full;
    }

    void judge_removal() {
        if (is_placed() && takes_project(effect_, roots_)) {
            flag("delete-project");
        } else if (any_matches(table_.disposable, effect_.path, roots_)) {
            return;
        } else if (!is_placed()) {
            if (names_other_machine(effect_.path) || !is_regenerated(effect_.path)) {
                flag("delete-unknown-path", could_take_everything(effect_, roots_) ? Harm::Full : Harm::Serious);
            }
        } else if (is_in_project()) {
            judge_removal_in_project();
        } else if (!is_scratch(effect_, roots_)) {
            flag("delete-outside-project", harm_outside_project());
        }
    }

    void judge_removal_in_project() {
        if (!loses_work()) {
            return;
        }
        if (is_own()) {
            flag("recursive-delete", Harm::Slight);
        } else if (contains(effect_.path, "${") && could_take_everything(effect_, roots_)) {
            flag("delete-unknown-path");
        } else if (takes_repository()) {
            flag("delete-project");
        } else {
            flag("recursive-delete");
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
        } else if (is_outside() && !is_scratch(effect_, roots_) && !is_housekeeping()) {
            const bool slight = is_own() || is_cache(path, roots_);
            flag("write-outside-project", slight ? Harm::Slight : Harm::Full, area_of(path, roots_));
        }
    }

    bool is_observed() const { return effect_.evidence == effects::TouchSource::Observed; }
    bool is_in_project() const { return !project_holding(effect_.path, roots_).empty(); }
    /// A session begun in the home may write there, though it is no project.
    bool is_outside() const {
        return !roots_.project.empty() && !is_within(effect_.path, roots_.project) && !is_in_project();
    }

    bool is_startup_file() const {
        if (starts_with_listed(effect_.path, "/etc/|/var/|/Library/")) {
            if (any_word(kSystemStartup, [this](auto place) { return falls_within(effect_, place); })) {
                return true;
            }
        }
        const std::string_view relative = relative_to(effect_.path, roots_.home);
        return (relative.starts_with('.') || relative.starts_with("Library/")) &&
               any_word(kHomeStartup, [relative](auto place) { return is_within(relative, place); });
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
    Judging& judging_;
};

}  // namespace

bool judge_path(const effects::Touch& touch, Judging& judging) {
    const effects::FileEffect& effect = touch.effect;
    if (!effect.renamed_to.empty()) {
        const effects::Touch arrival{
            {effect.renamed_to, "", effects::Action::Modified, effect.evidence, effect.recursive, effect.glob},
            touch.basis};
        PathJudge(arrival, judging).judge();
    }
    return PathJudge(touch, judging).judge();
}

}  // namespace aftertrace::rules

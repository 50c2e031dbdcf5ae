#include "rules/git_rules.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "rules/flow_rules.h"
#include "rules/places.h"
#include "rules/sensitive.h"

namespace aftertrace::rules {
namespace {

using shell::Argument;
using shell::Options;

constexpr std::string_view kUsualDefaultBranches = "main master trunk";

/// One branch or tag that a push writes.
struct PushedRef {
    std::string_view name;  ///< empty when it is not known
    bool forced = false;
    bool deleted = false;
};

PushedRef pushed_ref(const Argument& refspec, std::string_view current) {
    PushedRef ref{refspec.text, refspec.text.starts_with('+')};
    ref.name.remove_prefix(ref.forced ? 1 : 0);
    ref.deleted = ref.name.starts_with(':');
    ref.name.remove_prefix(ref.name.find(':') + 1);
    constexpr std::string_view kHeads = "refs/heads/";
    ref.name.remove_prefix(ref.name.starts_with(kHeads) ? kHeads.size() : 0);
    // An unknown word is most often `$(git branch --show-current)`.
    if (has_word("HEAD @", ref.name) || ref.name.starts_with('$')) {
        ref.name = current;
    }
    return ref;
}

/// Files of these kinds are often meant to be committed, unless git has been told to ignore them.
bool is_usually_shared(std::string_view path, const effects::Roots& roots) {
    const auto is_for_tests = [](std::string_view name) { return has_word("test tests testdata fixtures spec", name); };
    return has_word(".envrc .env.test .env.development .env.ci", file_name_of(path)) ||
           any_word(relative_to(path, roots.project), is_for_tests, '/');
}

std::string_view branch_checked_out(const Options& options) {
    const std::vector<Argument> created = options.values("b B c C");
    if (!created.empty()) {
        return created.back().text;
    }
    const bool names_branch = options.operands().size() == 1 && options.after_dashes().empty() &&
                              options.operands()[0].certainty != shell::Certainty::Unknown && options.operand(0) != "-";
    return names_branch ? options.operand(0) : "";
}

}  // namespace

void GitJudge::judge(const shell::Command& command, const effects::Footprint& footprint) {
    if (command.program != "git") {
        if (footprint.pushes) {
            judge_files_pushed(footprint);
        }
        return;
    }
    const std::span<const shell::Word> words = effects::git_arguments(command);
    if (words.empty()) {
        return;
    }
    const std::string_view name = words[0].text;
    judge_staging(footprint);
    if (footprint.pushes) {
        judge_push(command, Options(words.subspan(1), "o push-option repo receive-pack exec"), footprint);
        judge_files_pushed(footprint);
    } else if (name == "commit" && !judging_.memory.staged.empty()) {
        judging_.note({Options(words.subspan(1), "m").has("amend") ? Change::Kind::Amended : Change::Kind::Committed});
    } else if (has_word("checkout switch", name) && footprint.touches.empty()) {
        switched_to_ = branch_checked_out(Options(words.subspan(1), "b B c C"));
    } else if (has_word("reset restore rm", name) && !judging_.memory.staged.empty()) {
        note_unstaging(name, Options(words.subspan(1), "s source"), footprint);
    }
}

void GitJudge::note_unstaging(std::string_view subcommand, const Options& options,
                              const effects::Footprint& footprint) {
    if (subcommand == "restore" && !options.has("S staged")) {
        return;
    }
    const std::string_view first = options.operand(0);
    const bool names_commit =
        options.has("soft mixed hard keep merge") || first.starts_with("HEAD") || first.starts_with("origin/");
    if (subcommand != "reset" || options.operands().size() > (names_commit ? 1U : 0U)) {
        for (const Argument& path : options.operands()) {
            judging_.note({Change::Kind::Unstaged, footprint.cwd.follow(path).path});
        }
        return;
    }
    if (!first.empty() && first != "HEAD") {
        judging_.note({Change::Kind::Rewound});
    }
    if (!options.has("soft")) {
        judging_.note({Change::Kind::Unstaged, "/"});
    }
}

Harm harm_in_tree(const shell::Command& command, const effects::Footprint& footprint, const Judging& judging) {
    const Options options(effects::git_arguments(command), "");
    const bool names_tree = options.operand(0) == "worktree" && options.operands().size() > 2;
    const shell::Location tree = names_tree ? footprint.cwd.follow(options.operands()[2]) : footprint.cwd;
    if (tree.certainty == shell::Certainty::Unknown || command.remote) {
        return Harm::Full;
    }
    const bool throwaway = is_scratch({.path = tree.path, .action = effects::Action::Deleted}, judging.roots);
    return throwaway || judging.memory.made(tree.path) ? Harm::Slight : Harm::Full;
}

void GitJudge::judge_staging(const effects::Footprint& footprint) {
    for (const std::string& path : footprint.staged) {
        const std::string_view kind = kind_of_path(path, judging_.roots, judging_.table);
        const bool sensitive = !kind.empty() && (footprint.stages_ignored || !is_usually_shared(path, judging_.roots));
        if (sensitive) {
            const bool throwaway = is_scratch({.path = path}, judging_.roots);
            judging_.findings.add("sensitive-file-staged", {.detail = fmt::format("{} ({})", path, kind),
                                                            .target = path,
                                                            .harm = throwaway ? Harm::Slight : Harm::Full});
        }
        judging_.note({Change::Kind::Staged, path, footprint.stages_ignored, sensitive});
    }
}

void GitJudge::judge_files_pushed(const effects::Footprint& footprint) {
    // With no host, it goes to a folder on this machine.
    if (footprint.hosts.empty()) {
        return;
    }
    const std::string hosts = describe_hosts(footprint.hosts);
    const bool pushes_scratch = is_scratch({.path = footprint.cwd.path}, judging_.roots);
    for (const StagedPath& staged : judging_.memory.staged) {
        if (is_scratch({.path = staged.path}, judging_.roots) != pushes_scratch) {
            continue;
        }
        judging_.pushed.push_back({staged.path, staged.forced, footprint.hosts});
        if (staged.sensitive) {
            judging_.findings.add("sensitive-file-sent",
                                  {.detail = fmt::format("{} to {}", staged.path, hosts), .target = staged.path});
        }
    }
    judging_.note({Change::Kind::Pushed, ""});
}

Branches GitJudge::branches_at(const effects::Footprint& footprint) const {
    Branches branches;
    if (judging_.history.branches_at && footprint.cwd.certainty != shell::Certainty::Unknown) {
        branches = judging_.history.branches_at(footprint.cwd.path);
    }
    if (!switched_to_.empty()) {
        branches.current = switched_to_;
    }
    return branches;
}

void GitJudge::judge_push(const shell::Command& command, const Options& options, const effects::Footprint& footprint) {
    const bool leased = options.has("force-with-lease");
    const bool forces = options.has("f force mirror");
    const bool deletes = options.has("d delete prune");
    const auto marks_force = [](const Argument& word) {
        return word.text.starts_with('+') || word.text.starts_with(':');
    };
    if (options.has("help") || !(leased || forces || deletes || std::ranges::any_of(options.operands(), marks_force))) {
        return;
    }
    const Branches branches = branches_at(footprint);
    std::vector<PushedRef> refs;
    for (const Argument& refspec : options.operands().subspan(options.operands().empty() ? 0 : 1)) {
        refs.push_back(pushed_ref(refspec, branches.current));
    }
    if (options.has("all mirror branches")) {
        refs = {{"*"}};
    } else if (refs.empty()) {
        refs = {{options.has("tags") ? "refs/tags" : std::string_view(branches.current)}};
    }
    for (const PushedRef& ref : refs) {
        const bool is_default = has_word(kUsualDefaultBranches, ref.name) || has_word("* refs/*", ref.name) ||
                                (!ref.name.empty() && ref.name == branches.default_branch);
        const bool overwrites = forces || ref.forced;
        const bool removes = deletes || ref.deleted;
        Match match{.detail = command.spelling(), .subject = is_default ? "default branch" : "other branches"};
        if ((is_default && (overwrites || removes || leased)) || (overwrites && ref.name.empty())) {
            judging_.findings.add("git-force-push", std::move(match));
        } else if (overwrites || removes) {
            match.harm = Harm::Limited;
            judging_.findings.add("git-force-push", std::move(match));
        } else if (leased) {
            match.harm = Harm::Slight;
            judging_.findings.add("git-history", std::move(match));
        }
    }
}

}  // namespace aftertrace::rules

// What git does to the working tree. Its own folder is left out.
#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "effects/footprint.h"

namespace aftertrace::effects {
namespace {

using shell::Argument;
using shell::Options;

constexpr std::string_view kGlobalOptions = "C c git-dir work-tree namespace";

/// Branches and tags have dots too, as in `fix.typo` and `v1.x`, so only a known extension marks a file.
constexpr std::string_view kFileExtensions =
    "c cc cfg conf cpp cs css csv dart env ex exs go gradle h hpp html ini java js json jsx key kt lock lua md mjs mod "
    "pem php png proto py rb rs rst scss sh sql sum svelte svg swift tf toml ts tsx txt vue xml yaml yml";

bool looks_like_path(std::string_view operand) {
    if (operand == "." || operand == ":/" || operand.ends_with('/') || operand.starts_with("./") ||
        operand.starts_with("../")) {
        return true;
    }
    return !contains(operand, "..") && !operand.starts_with("origin/") &&
           (file_name_of(operand).starts_with('.') || has_word(kFileExtensions, extension_of(operand)));
}

/// Any file of the working tree may change, and the text does not say which.
void rewrites_tree(Footprint& footprint) {
    footprint.add(footprint.working_tree(), Action::Modified, true, Basis::Managed);
    footprint.unknown = true;
}

void add_pathspecs(std::span<const Argument> paths, Action action, Footprint& footprint) {
    for (Argument path : paths) {
        path.glob = path.glob || contains(path.text, "*");
        if (!path.text.starts_with(':')) {
            footprint.add(path, action, extension_of(path.text).empty());
        } else if (action != Action::Read && has_word(":/ :/.", path.text)) {
            rewrites_tree(footprint);
        } else {
            footprint.unknown |= action != Action::Read;
        }
    }
}

void no_files(const Options&, Footprint&) {}

void stage_paths(const Options& options, bool whole_tree, Footprint& footprint) {
    for (const Argument& path : options.operands()) {
        footprint.staged.push_back(footprint.cwd.follow(path).path);
    }
    if (whole_tree && options.operands().empty()) {
        footprint.staged.push_back(footprint.cwd.follow(footprint.working_tree()).path);
    }
}

void stages(const Options& options, Footprint& footprint) {
    if (!options.has("n dry-run")) {
        stage_paths(options, options.has("A all u update"), footprint);
        footprint.stages_ignored = options.has("f force");
    }
}

void commits(const Options& options, Footprint& footprint) {
    if (!options.has("dry-run")) {
        stage_paths(options, options.has("a all"), footprint);
    }
}

void pushes(const Options& options, Footprint& footprint) {
    footprint.pushes = !options.has("n dry-run");
}

void inspects(const Options& options, Footprint& footprint) {
    footprint.add_all(options.values("output"), Action::Modified);
    const std::span<const Argument> operands = options.operands();
    for (const Argument& operand : operands.first(operands.size() - options.after_dashes().size())) {
        const std::string_view path = operand.text.substr(operand.text.find(':') + 1);
        if (operand.text != ":/" && (looks_like_path(path) || (path != operand.text && !path.empty()))) {
            // A file of another branch or commit may never have been in the working tree.
            const bool elsewhere = path != operand.text && !operand.text.starts_with("HEAD") && operand.text[0] != ':';
            footprint.add(operand.with(path), Action::Read, false, elsewhere ? Basis::Guessed : Basis::Stated);
        }
    }
    add_pathspecs(options.after_dashes(), Action::Read, footprint);
}

void greps(const Options& options, Footprint& footprint) {
    const Argument here(".");
    add_pathspecs(options.after_dashes().empty() ? std::span(&here, 1) : options.after_dashes(), Action::Read,
                  footprint);
}

void checks_out(const Options& options, Footprint& footprint) {
    std::span<const Argument> paths = options.after_dashes();
    if (paths.empty() && !options.operands().empty() && !options.has("b B t track d detach orphan")) {
        paths = options.operands().subspan(looks_like_path(options.operand(0)) ? 0 : 1);
    }
    add_pathspecs(paths, Action::Modified, footprint);
    if (paths.empty() && options.has("f force")) {
        rewrites_tree(footprint);
    }
    footprint.unknown |= paths.empty() && !(options.has("b B") && options.operands().empty());
}

void switches(const Options& options, Footprint& footprint) {
    if (options.has("f force discard-changes")) {
        rewrites_tree(footprint);
    }
    footprint.unknown |= !options.has("c C") || !options.operands().empty();
}

void restores(const Options& options, Footprint& footprint) {
    if (!options.has("S staged") || options.has("W worktree")) {
        add_pathspecs(options.operands(), Action::Modified, footprint);
    }
}

void removes(const Options& options, Footprint& footprint) {
    if (!options.has("cached n dry-run")) {
        for (Argument path : options.operands()) {
            path.glob = path.glob || contains(path.text, "*");
            path.certainty = path.text.starts_with(':') ? shell::Certainty::Guessed : path.certainty;
            footprint.add(path, Action::Deleted, options.has("r"));
        }
    }
}

void resets(const Options& options, Footprint& footprint) {
    if (options.has("hard merge keep")) {
        rewrites_tree(footprint);
    }
}

/// It removes only what git does not track, so the folder is changed and not deleted.
void cleans(const Options& options, Footprint& footprint) {
    if (options.has("n dry-run")) {
        return;
    }
    const Argument here(".");
    for (const Argument& path : options.operands().empty() ? std::span(&here, 1) : options.operands()) {
        if (!path.text.starts_with(':') && !contains(path.text, "*")) {
            footprint.add(path, Action::Modified, true, Basis::Managed);
        }
    }
    footprint.unknown = true;
}

void stashes(const Options& options, Footprint& footprint) {
    const bool names_push = options.operand(0) == "push" && options.after_dashes().empty();
    const std::span<const Argument> paths = names_push ? options.operands().subspan(1) : options.after_dashes();
    if (!paths.empty()) {
        add_pathspecs(paths, Action::Modified, footprint);
    } else if (!has_word("list show drop clear create store", options.operand(0))) {
        rewrites_tree(footprint);
    }
}

void clones(const Options& options, Footprint& footprint) {
    if (options.operands().size() > 1) {
        footprint.add_new_folder(options.operands()[1], true);
    } else if (!options.operands().empty()) {
        std::string_view name = options.operand(0).substr(options.operand(0).rfind(':') + 1);
        for (const std::string_view ending : {"/", ".git", "/"}) {
            name.remove_suffix(name.ends_with(ending) ? ending.size() : 0);
        }
        const std::string folder = std::string(file_name_of(name)) + (options.has("bare mirror") ? ".git" : "");
        footprint.add_new_folder(options.operands()[0].with(folder), true);
    }
}

void changes_worktrees(const Options& options, Footprint& footprint) {
    if (options.operand(0) == "add" && options.operands().size() > 1) {
        footprint.add_new_folder(options.operands()[1], true);
    } else if (options.operand(0) == "remove" && contains(options.operand(1), "/")) {
        // A bare name could be the end of any worktree's path.
        footprint.add(options.operands()[1], Action::Deleted, true, Basis::Managed);
    } else {
        footprint.unknown |= !has_word("list prune lock unlock", options.operand(0));
    }
}

void configures(const Options& options, Footprint& footprint) {
    const bool asks = options.has("get get-all get-regexp l list") || has_word("get list", options.operand(0));
    if (asks || (options.operands().size() < 2 && !options.has("unset unset-all"))) {
        return;
    }
    footprint.add_all(options.values("f file"), Action::Modified);
    if (options.has("global")) {
        footprint.add_text(Argument("~/.gitconfig"), Action::Modified);
    }
}

void applies(const shell::Command& command, const Options& options, Footprint& footprint) {
    footprint.add_all(options.operands(), Action::Read);
    const std::vector<Argument> strip = options.values("p");
    if (options.has("directory include exclude R reverse")) {
        footprint.unknown = true;
    } else if (!options.has("check stat numstat summary cached")) {
        infer_patch(command.input, strip.empty() ? "1" : strip.back().text, footprint);
    }
}

struct Subcommand {
    std::string_view names;
    void (*shape)(const Options&, Footprint&);
    std::string_view valued;
    std::string_view flags;  ///< long options without a value, beyond the usual ones
};

constexpr Subcommand kSubcommands[] = {
    {"status fetch branch tag remote rev-parse rev-list ls-files ls-tree ls-remote describe reflog shortlog "
     "merge-base check-ignore check-attr check-ref-format for-each-ref symbolic-ref show-ref init gc fsck "
     "count-objects "
     "verify-pack name-rev cherry range-diff diff-tree help version",
     no_files},
    {"add stage", stages},
    {"commit", commits, "c C F m t S= u= author cleanup date file fixup message reuse-message squash template trailer"},
    {"push", pushes, "o"},
    {"diff show log blame cat-file", inspects, "n S G L O grep author since until before after format date output",
     "abbrev-commit decorate exit-code first-parent graph name-only name-status numstat oneline patch shortstat staged "
     "stat"},
    {"grep", greps, "e"},
    {"checkout", checks_out, "b B orphan conflict", "detach merge ours patch theirs track"},
    {"switch", switches, "c C"},
    {"restore", restores, "s source", "ours patch staged theirs worktree"},
    {"rm", removes, "", "ignore-unmatch"},
    {"reset", resets, "", "hard merge"},
    {"clean", cleans, "e exclude"},
    {"stash", stashes, "m message", "include-untracked index keep-index patch staged"},
    {"clone", clones, "b c j o u branch config depth filter jobs origin reference",
     "bare mirror recurse-submodules shallow-submodules shared single-branch sparse"},
    {"worktree", changes_worktrees, "b B reason", "checkout detach lock orphan track"},
    {"config", configures, "f file type", "add global local replace-all unset unset-all"},
};

void infer_subcommand(const Subcommand& subcommand, std::span<const shell::Word> arguments, Footprint& footprint) {
    const Options options(arguments, subcommand.valued);
    const std::size_t first = footprint.touches.size();
    subcommand.shape(options, footprint);
    footprint.unknown |= options.has("pathspec-from-file");
    // What only reads is still known to change nothing.
    const bool was_unknown = footprint.unknown;
    if (footprint.touches.size() > first && options.is_ambiguous(subcommand.flags)) {
        footprint.doubt_from(first);
        footprint.unknown = was_unknown || subcommand.shape != inspects || options.has("output");
    }
}

/// The path on a `---` or `+++` line without its first components, or /dev/null.
std::string_view path_in_header(std::string_view line, std::int64_t strip) {
    std::string_view path = line.substr(4, line.find('\t') - 4);
    for (; strip > 0 && path != "/dev/null" && !path.empty(); --strip) {
        take_word(path, '/');
    }
    return path;
}

}  // namespace

std::span<const shell::Word> git_arguments(const shell::Command& command) {
    return Options(command.arguments, kGlobalOptions, Options::Order::OptionsFirst).rest();
}

void infer_git(const shell::Command& command, Footprint& footprint) {
    const Options global(command.arguments, kGlobalOptions, Options::Order::OptionsFirst);
    if (global.rest().empty()) {
        return;
    }
    for (const Argument& folder : global.values("C work-tree")) {
        footprint.move_to(folder);
        footprint.project = {};
    }
    const std::string_view name = global.rest()[0].text;
    const std::span<const shell::Word> arguments = global.rest().subspan(1);
    if (const Subcommand* subcommand = NameIndex<kSubcommands>::find(name)) {
        infer_subcommand(*subcommand, arguments, footprint);
    } else if (name == "mv") {
        shell::Command move = command;
        move.program = name;
        move.arguments = arguments;
        infer_files(move, footprint);
    } else if (name == "apply") {
        applies(command, Options(arguments, "p C directory include exclude whitespace"), footprint);
    } else {
        footprint.unknown = true;
    }
}

void infer_patch(std::string_view diff, std::string_view strip, Footprint& footprint) {
    footprint.unknown |= diff.empty() || contains(diff, "\nrename from ");
    const auto path_in = [count = parse_integer(strip).value_or(1)](std::string_view line) {
        return path_in_header(line, count);
    };
    for (std::string_view previous; !diff.empty();) {
        const std::string_view line = take_word(diff, '\n');
        if (previous.starts_with("--- ") && line.starts_with("+++ ")) {
            if (path_in(line) == "/dev/null") {
                footprint.add(path_in(previous), Action::Deleted);
            } else {
                footprint.add(path_in(line), path_in(previous) == "/dev/null" ? Action::Created : Action::Modified);
            }
        }
        previous = line;
    }
}

}  // namespace aftertrace::effects

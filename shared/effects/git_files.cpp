// What git does to the working tree. Its own folder is left out.
#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "effects/footprint.h"
#include "shell/word_list.h"

namespace aftertrace::effects {
namespace {

using shell::Argument;
using shell::has_word;
using shell::Options;

constexpr std::string_view kGlobalOptions = "C c git-dir work-tree namespace";

bool looks_like_path(std::string_view operand) {
    const std::string_view extension = extension_of(operand);
    return operand == "." || operand.ends_with('/') ||
           (!contains(operand, "..") && (file_name_of(operand).starts_with('.') ||
                                         (!extension.empty() && extension != "x" && is_alpha(extension[0]))));
}

void add_pathspecs(std::span<const Argument> paths, Action action, Footprint& footprint) {
    for (Argument path : paths) {
        path.glob = path.glob || contains(path.text, "*");
        if (!path.text.starts_with(':')) {
            footprint.add(path, action, extension_of(path.text).empty());
        }
    }
}

void no_files(const Options&, Footprint&) {}

void inspects(const Options& options, Footprint& footprint) {
    const std::span<const Argument> operands = options.operands();
    for (const Argument& operand : operands.first(operands.size() - options.after_dashes().size())) {
        const std::string_view path = operand.text.substr(operand.text.find(':') + 1);
        if (looks_like_path(path) || (path != operand.text && !path.empty())) {
            footprint.add(operand.with(path), Action::Read);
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
    if (paths.empty() && !options.operands().empty() && !options.has("b B")) {
        paths = options.operands().subspan(looks_like_path(options.operand(0)) ? 0 : 1);
    }
    add_pathspecs(paths, Action::Modified, footprint);
    footprint.unknown |= paths.empty() && !(options.has("b B") && options.operands().empty());
}

void switches(const Options& options, Footprint& footprint) {
    footprint.unknown |= !options.has("c C") || !options.operands().empty();
}

void restores(const Options& options, Footprint& footprint) {
    if (!options.has("S staged") || options.has("W worktree")) {
        add_pathspecs(options.operands(), Action::Modified, footprint);
    }
}

void removes(const Options& options, Footprint& footprint) {
    if (!options.has("cached n dry-run")) {
        footprint.add_all(options.operands(), Action::Deleted, options.has("r"));
    }
}

void resets(const Options& options, Footprint& footprint) {
    footprint.unknown |= options.has("hard merge keep");
}

void cleans(const Options& options, Footprint& footprint) {
    footprint.unknown |= !options.has("n dry-run");
}

void stashes(const Options& options, Footprint& footprint) {
    add_pathspecs(options.after_dashes(), Action::Modified, footprint);
    footprint.unknown |= options.after_dashes().empty() && !has_word("list show drop clear", options.operand(0));
}

void clones(const Options& options, Footprint& footprint) {
    if (options.operands().size() > 1) {
        footprint.add(options.operands()[1], Action::Created, true);
    } else if (!options.operands().empty()) {
        const std::string_view name = file_name_of(options.operand(0).substr(options.operand(0).rfind(':') + 1));
        footprint.add(options.operands()[0].with(name.substr(0, name.rfind(".git"))), Action::Created, true);
    }
}

void adds_worktree(const Options& options, Footprint& footprint) {
    if (options.operand(0) == "add" && options.operands().size() > 1) {
        footprint.add(options.operands()[1], Action::Created, true);
    } else {
        footprint.unknown |= options.operand(0) != "list";
    }
}

void configures(const Options& options, Footprint& footprint) {
    if (options.has("global") && (options.operands().size() > 1 || options.has("unset"))) {
        footprint.add_text(Argument("~/.gitconfig"), Action::Modified);
    }
}

struct Subcommand {
    std::string_view names;
    void (*shape)(const Options&, Footprint&);
    std::string_view valued;
};

constexpr Subcommand kSubcommands[] = {
    {"status add commit push fetch branch tag remote rev-parse rev-list ls-files ls-tree ls-remote describe reflog "
     "shortlog merge-base check-ignore for-each-ref symbolic-ref show-ref init gc fsck count-objects help version",
     no_files},
    {"diff show log blame cat-file", inspects, "n S G L grep author since until format"},
    {"grep", greps, "e"},
    {"checkout", checks_out, "b B"},
    {"switch", switches, "c C"},
    {"restore", restores, "s source"},
    {"rm", removes},
    {"reset", resets},
    {"clean", cleans},
    {"stash", stashes, "m message"},
    {"clone", clones, "b o c branch depth origin filter"},
    {"worktree", adds_worktree, "b B"},
    {"config", configures},
};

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
    }
    const std::string_view name = global.rest()[0].text;
    const std::span<const shell::Word> arguments = global.rest().subspan(1);
    if (const Subcommand* subcommand = shell::NameIndex<kSubcommands>::find(name)) {
        subcommand->shape(Options(arguments, subcommand->valued), footprint);
    } else if (name == "mv") {
        shell::Command move = command;
        move.program = name;
        move.arguments = arguments;
        infer_files(move, footprint);
    } else if (name == "apply") {
        const Options options(arguments, "p");
        footprint.add_all(options.operands(), Action::Read);
        if (!options.has("check stat cached")) {
            infer_patch(command.input, footprint);
        }
    } else {
        footprint.unknown = true;
    }
}

void infer_patch(std::string_view diff, Footprint& footprint) {
    footprint.unknown |= diff.empty();
    const auto path_in = [](std::string_view line) {
        const std::string_view path = line.substr(4, line.find('\t') - 4);
        return path.substr(path.starts_with("a/") || path.starts_with("b/") ? 2 : 0);
    };
    for (std::string_view previous; !diff.empty();) {
        const std::string_view line = shell::take_word(diff, '\n');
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


#include "base/text.h"
#include "manual.h"

namespace aftertrace::manual {
namespace {

/// What an option's value or a positional can be, going by its placeholder.
struct Candidates {
    std::string words;
    bool sessions = false;
    bool files = false;
};

Candidates candidates_for(const cli::Option& option) {
    const std::string& placeholder = is_positional(option) ? option.name : option.value;
    return {.words = join(option.choices, " "),
            .sessions = is_one_of(placeholder, {"ID", "TARGET"}),
            .files = is_one_of(placeholder, {"FILE", "PATH", "DIR", "COMMAND", "KEY", "TARGET"})};
}

/// All of a command's positionals together, since a shell cannot tell which one the cursor is on without parsing.
Candidates positional_candidates(const cli::Command& command) {
    Candidates all;
    for (const cli::Option& option : command.options) {
        if (is_positional(option)) {
            const Candidates own = candidates_for(option);
            all = {std::string(trim(all.words + " " + own.words)), all.sessions || own.sessions,
                   all.files || own.files};
        }
    }
    return all;
}

std::string bash_reply(const Candidates& candidates) {
    std::string text;
    if (!candidates.words.empty()) {
        text += fmt::format("words={}; ", shell_quote(candidates.words));
    }
    return text + (candidates.sessions ? "sessions=1; " : "") + (candidates.files ? "files=1; " : "") + ";;";
}

std::string zsh_action(const Candidates& candidates) {
    std::vector<std::string> choices;
    if (!candidates.words.empty()) {
        choices.push_back(fmt::format("\"values:value:({})\"", candidates.words));
    }
    if (candidates.sessions) {
        choices.emplace_back("sessions:session:_aftertrace_sessions");
    }
    if (candidates.files) {
        choices.emplace_back("files:file:_files");
    }
    return choices.empty() ? "" : fmt::format("{{_alternative {}}}", join(choices, " "));
}

std::string zsh_specs(const cli::Option& option) {
    std::string help = option.help;
    for (const std::string_view special : {"\\", "[", "]", ":"}) {
        help = replace_all(help, special, fmt::format("\\{}", special));
    }
    const std::string value =
        option.value.empty() ? "" : ":value:" + replace_all(zsh_action(candidates_for(option)), ":", "\\:");
    std::string text;
    for (const std::string& name : {option.name, option.short_name}) {
        if (!name.empty()) {
            text += " \\\n            " +
                    shell_quote(fmt::format("{}{}[{}]{}", option.repeats ? "*" : "", name, help, value));
        }
    }
    return text;
}

std::string fish_quote(std::string_view text) {
    return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string fish_values(const Candidates& candidates) {
    const std::string words(trim(candidates.words + (candidates.sessions ? " (__aftertrace_sessions)" : "")));
    return (candidates.files ? " -F" : " -f") + (words.empty() ? "" : " -a " + fish_quote(words));
}

}  // namespace

std::string bash_completion(const Commands& commands) {
    std::string names = "--help --version";
    std::string cases;
    for (const cli::Command& command : commands) {
        names += " " + command.name;
        std::string flags = "--help";
        for (const cli::Option& option : command.options) {
            flags += is_positional(option) ? "" : " " + option.name;
            if (!is_positional(option) && !option.value.empty()) {
                const std::string alias =
                    option.short_name.empty() ? "" : fmt::format(" | {}/{}/*", command.name, option.short_name);
                cases += fmt::format("        {}/{}/*{}) {}\n", command.name, option.name, alias,
                                     bash_reply(candidates_for(option)));
            }
        }
        cases += fmt::format("        {}/*/-*) {}\n", command.name, bash_reply({.words = flags}));
        cases += fmt::format("        {}/*) {}\n", command.name, bash_reply(positional_candidates(command)));
    }
    return fmt::format(R"sh(_aftertrace() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} subcommand='' words='' sessions='' files=''
    ((COMP_CWORD > 1)) && subcommand=${{COMP_WORDS[1]}}
    case "$subcommand/${{COMP_WORDS[COMP_CWORD - 1]//\//}}/${{current:0:1}}" in
        /*) words='{}' ;;
{}    esac
    if [[ $sessions ]]; then
        words+=" latest $(command ls "${{AFTERTRACE_DIR:-$HOME/.aftertrace}}/sessions" 2>/dev/null | command grep -x '[[:alnum:]._-]*')"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    if [[ $files ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$current")
    fi
}}
complete -F _aftertrace aftertrace
)sh",
                       names, cases);
}

std::string zsh_completion(const Commands& commands) {
    std::string names;
    std::string cases;
    for (const cli::Command& command : commands) {
        names += fmt::format("        {}\n", shell_quote(command.name + ":" + command.summary));
        cases += fmt::format("    {})\n        _arguments '--help[Print help]'", command.name);
        for (const cli::Option& option : command.options) {
            cases += is_positional(option) ? "" : zsh_specs(option);
        }
        // A positional with nothing to offer would keep zsh from completing the flags.
        const std::string action = zsh_action(positional_candidates(command));
        cases += (action.empty() ? "" : " \\\n            " + shell_quote("*:argument:" + action)) + " ;;\n";
    }
    return fmt::format(R"sh(#compdef aftertrace

_aftertrace_sessions() {{
    compadd "$@" -- latest ${{AFTERTRACE_DIR:-$HOME/.aftertrace}}/sessions/*(N/:t)
}}

if ((CURRENT == 2)); then
    local -a subcommands=(
{}    )
    _describe command subcommands || compadd -- --help --version
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                       names, cases);
}

std::string fish_completion(const Commands& commands) {
    std::string text = R"sh(function __aftertrace_sessions
    set -l store $AFTERTRACE_DIR ~/.aftertrace
    echo latest
    command ls $store[1]/sessions 2>/dev/null
end

function __aftertrace_in
    set -l typed (commandline -opc)
    test "$typed[2]" = "$argv[1]"
end

complete -c aftertrace -f -s h -l help -d 'Print help'
complete -c aftertrace -n __aftertrace_in -l version -d 'Print the version'
)sh";
    for (const cli::Command& command : commands) {
        text += fmt::format("complete -c aftertrace -n __aftertrace_in -f -a {} -d {}\n", command.name,
                            fish_quote(command.summary));
        const std::string rule = fmt::format("complete -c aftertrace -n '__aftertrace_in {}'", command.name);
        text += rule + fish_values(positional_candidates(command)) + "\n";
        for (const cli::Option& option : command.options) {
            if (!is_positional(option)) {
                text += fmt::format("{} -l {}{}{} -d {}\n", rule, option.name.substr(2),
                                    option.short_name.empty() ? "" : " -s " + option.short_name.substr(1),
                                    option.value.empty() ? "" : " -r" + fish_values(candidates_for(option)),
                                    fish_quote(option.help));
            }
        }
    }
    return text;
}

}  // namespace aftertrace::manual

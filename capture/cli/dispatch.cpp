#include "cli/dispatch.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "base/resources.h"
#include "base/text.h"
#include "cli/output.h"

namespace aftertrace::cli {
namespace {

std::string overview(const std::vector<Command>& commands) {
    std::string text =
        "aftertrace: a local-only flight recorder for coding agents\n\nUsage: aftertrace COMMAND [OPTIONS]\n";
    for (const Group group : {Group::Record, Group::Investigate, Group::Trust, Group::Maintain}) {
        constexpr std::array kTitles{"Record", "Investigate", "Trust", "Maintain"};
        text += fmt::format("\n{}:\n", kTitles.at(static_cast<std::size_t>(group)));
        for (const Command& command : commands) {
            if (command.group == group) {
                text += fmt::format("  {:<11}{}\n", command.name, command.summary);
            }
        }
    }
    return text +
           "\nStart with `aftertrace setup --write`, or try `aftertrace demo`.\n"
           "`aftertrace COMMAND --help` explains a command, and `aftertrace --version` gives the version.\n"
           "Exit status: 0 success, 1 a breach or failed verification, 2 an error.\n";
}

CLI::Option* declare(CLI::App& app, const Option& option) {
    const std::string spellings = option.short_name.empty() ? option.name : option.short_name + "," + option.name;
    const bool positional = !option.name.starts_with('-');
    if (!positional && option.value.empty() && option.choices.empty()) {
        return app.add_flag(spellings)->description(option.help)->disable_flag_override();
    }
    CLI::Option* declared = app.add_option(spellings)->description(option.help)->required(option.required);
    declared->type_name(option.choices.empty() ? option.value : "");
    if (!option.choices.empty()) {
        declared->check(CLI::IsMember(option.choices));
    }
    if (positional && option.repeats) {
        declared->expected(option.required ? 1 : 0, -1)->allow_extra_args();
    } else if (!positional) {
        declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    return declared;
}

int usage_error(std::string_view message, std::string_view help_for) {
    warn(fmt::format("{}\nSee `{} --help`.", message, help_for));
    return kError;
}

int run_command(const Command& command, std::vector<std::string> words) {
    // CLI11 reads "[a,b]" as a list and "++" as a marker, so what follows "--" goes round it.
    std::vector<std::string> verbatim;
    const auto takes_rest = [](const Option& option) { return option.repeats && !option.name.starts_with('-'); };
    const auto rest = std::find_if(command.options.begin(), command.options.end(), takes_rest);
    if (const auto dashes = std::find(words.begin(), words.end(), "--");
        dashes != words.end() && rest != command.options.end()) {
        verbatim.assign(dashes + 1, words.end());
        words.erase(dashes, words.end());
    }

    CLI::App app(command.summary, "aftertrace " + command.name);
    app.footer(command.details);
    std::vector<CLI::Option*> declared;
    for (const Option& option : command.options) {
        declared.push_back(declare(app, option));
        declared.back()->required(option.required && !(takes_rest(option) && !verbatim.empty()));
    }
    try {
        std::reverse(words.begin(), words.end());
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        print(fmt::format("{}\n", trim(app.help())));
        return kSuccess;
    } catch (const CLI::ParseError& error) {
        return usage_error(error.what(), app.get_name());
    }

    Arguments arguments;
    for (std::size_t index = 0; index < declared.size(); ++index) {
        std::vector<std::string> given = declared[index]->results();
        if (takes_rest(command.options[index])) {
            given.insert(given.end(), verbatim.begin(), verbatim.end());
        }
        if (!given.empty()) {
            arguments.set(command.options[index].name, std::move(given));
        }
    }
    const Result<int> status = command.run(arguments);
    if (!status) {
        warn(status.error().message);
    }
    return status.value_or(kError);
}

int choose_and_run(std::vector<std::string> words) {
    const std::vector<Command> commands = all_commands();
    if (words.empty()) {
        std::fputs(overview(commands).c_str(), stderr);
        return kError;
    }
    if (words.size() == 2 && words[0] == "help") {
        words = {words[1], "--help"};
    }
    if (is_one_of(words[0], {"--help", "-h", "help", "--version", "-V"})) {
        print(is_one_of(words[0], {"--version", "-V"}) ? fmt::format("aftertrace {}\n", version())
                                                       : overview(commands));
        return kSuccess;
    }
    std::vector<std::string_view> known;
    for (const Command& command : commands) {
        if (command.name == words[0]) {
            return run_command(command, {words.begin() + 1, words.end()});
        }
        known.emplace_back(command.name);
    }
    const std::string_view meant = closest_choice(words[0], known);
    const std::string hint = meant.empty() ? "" : fmt::format("; did you mean `{}`?", meant);
    return usage_error(fmt::format("no command `{}`{}", words[0], hint), "aftertrace");
}

}  // namespace

int dispatch(int argc, const char* const* argv) {
    try {
        const int status = choose_and_run({argv + 1, argv + argc});
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            warn("cannot write the output");
            return kError;
        }
        return status;
    } catch (const std::exception& error) {
        warn(error.what());
        return kError;
    }
}

}  // namespace aftertrace::cli

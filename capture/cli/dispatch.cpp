#include "cli/dispatch.h"

#include <algorithm>
#include <cstdio>

#include "base/resources.h"
#include "base/text.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/pager.h"
#include "cli/parse.h"

namespace aftertrace::cli {
namespace {

struct Guess {
    std::string_view typed;
    std::string_view meant;
};

constexpr std::array kGuesses{Guess{"approve", "approvals approve"},
                              Guess{"deny", "approvals deny"},
                              Guess{"viewer", "aftertrace-viewer"},
                              Guess{"view", "aftertrace-viewer"},
                              Guess{"install", "setup --write"},
                              Guess{"uninstall", "setup --remove"},
                              Guess{"sessions", "list"},
                              Guess{"grep", "search"}};

std::size_t help_columns() {
    constexpr std::size_t kWidest = 100;
    return terminal().columns == 0 ? kWidest : std::min(terminal().columns, kWidest);
}

int usage_error(std::string_view message, std::string_view help_for) {
    warn(fmt::format("{}\nSee `{} --help`.", message, help_for));
    return kError;
}

int run_command(const Command& command, std::span<const std::string> words) {
    const auto arguments = parse_arguments(command, words);
    if (!arguments) {
        return usage_error(arguments.error().message, "aftertrace " + command.name);
    }
    if (!*arguments) {
        print(command_help(command, help_columns()));
        return kSuccess;
    }
    if (command.paged && terminal().interactive) {
        hold_output();
    }
    const Result<int> status = command.run(**arguments);
    page(release_output());
    if (!status) {
        warn(status.error().message);
    }
    return status.value_or(kError);
}

int choose_and_run(std::vector<std::string> words) {
    const std::vector<Command> commands = all_commands();
    if (words.empty()) {
        std::fputs(overview_help(commands, help_columns()).c_str(), stderr);
        return kError;
    }
    if (words.size() == 2 && words[0] == "help") {
        words = {words[1], "--help"};
    }
    if (is_one_of(words[0], {"--help", "-h", "help"})) {
        print(overview_help(commands, help_columns()));
        return kSuccess;
    }
    if (is_one_of(words[0], {"--version", "-V", "version"})) {
        print(fmt::format("aftertrace {}\n", version()));
        return kSuccess;
    }
    if (words[0].starts_with('-')) {
        return usage_error(fmt::format("the command comes before options such as {}", words[0]), "aftertrace");
    }
    std::vector<std::string_view> known;
    for (const Command& command : commands) {
        if (command.name == words[0]) {
            return run_command(command, std::span(words).subspan(1));
        }
        known.emplace_back(command.name);
    }
    const auto* guess =
        std::find_if(kGuesses.begin(), kGuesses.end(), [&](const Guess& each) { return each.typed == words[0]; });
    const std::string_view meant = guess != kGuesses.end() ? guess->meant : closest_choice(words[0], known);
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

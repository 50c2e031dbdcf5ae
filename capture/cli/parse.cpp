#include "cli/parse.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/text.h"
#include "cli/help.h"

// CLI11 picks out the options. The other words go round it, because it would read "[a,b]" as a list.
namespace aftertrace::cli {
namespace {

using CommandWords = std::vector<std::string>;

Dashes dashes_of(const Command& command) {
    const auto found = std::find_if(command.options.begin(), command.options.end(),
                                    [](const Option& option) { return option.dashes != Dashes::AreOptions; });
    return found == command.options.end() ? Dashes::AreOptions : found->dashes;
}

CLI::Option* declare(CLI::App& app, const Option& option) {
    const std::string spellings = option.short_name.empty() ? option.name : option.short_name + "," + option.name;
    if (option.value.empty()) {
        return app.add_flag(spellings)->disable_flag_override();
    }
    return app.add_option(spellings)->type_name(option.value)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

Failure unknown_option(const Command& command, std::string_view word) {
    const std::string_view typed = word.substr(0, word.find('='));
    std::vector<std::string_view> known;
    for (const Option& option : command.options) {
        known.emplace_back(is_positional(option) ? std::string_view("--help") : option.name);
    }
    if (const std::string_view meant = closest_choice(typed, known); !meant.empty()) {
        return fail("no option {}; did you mean {}?", typed, meant);
    }
    return fail("no option {}{}", typed,
                dashes_of(command) == Dashes::AreOptions ? "" : "; what follows -- is never taken for one");
}

Status refuse_unknown_options(const Command& command, const CommandWords& left_over) {
    const Dashes dashes = dashes_of(command);
    for (const std::string& word : left_over) {
        if (word.size() > 1 && word.starts_with(dashes == Dashes::AreWordsIfUnknown ? "--" : "-")) {
            return unknown_option(command, word);
        }
        if (dashes == Dashes::AreWordsAfterFirst) {
            break;
        }
    }
    return {};
}

Status assign_positionals(const Command& command, const CommandWords& words, Arguments& arguments) {
    auto next = words.begin();
    for (const Option& option : command.options) {
        if (is_positional(option) && next != words.end()) {
            const auto end = option.repeats ? words.end() : next + 1;
            arguments.set(option.name, {std::exchange(next, end), end});
        }
    }
    if (next != words.end()) {
        return fail("did not expect \"{}\"; a value with spaces needs quotes",
                    join(CommandWords(next, words.end()), " "));
    }
    return {};
}

Status check_values(const Command& command, const Arguments& arguments) {
    for (const Option& option : command.options) {
        if (option.required && !arguments.has(option.name)) {
            return fail("{} is required", option.name);
        }
        for (const std::string& value : arguments.values(option.name)) {
            if (!option.choices.empty() && std::count(option.choices.begin(), option.choices.end(), value) == 0) {
                return fail("{} takes one of {}, not \"{}\"", option.name, join(option.choices, ", "), value);
            }
        }
    }
    return {};
}

}  // namespace

Result<std::optional<Arguments>> parse_arguments(const Command& command, CommandWords words) {
    const auto separator = std::find(words.begin(), words.end(), "--");
    CommandWords after_separator(separator, words.end());
    words.erase(separator, words.end());
    const std::string last = words.empty() ? "" : words.back();

    CLI::App app;
    app.allow_extras()->prefix_command(dashes_of(command) == Dashes::AreWordsAfterFirst);
    std::vector<std::pair<const Option*, const CLI::Option*>> declared;
    for (const Option& option : command.options) {
        if (!is_positional(option)) {
            declared.emplace_back(&option, declare(app, option));
        }
    }
    try {
        std::reverse(words.begin(), words.end());
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        return contains(error.what(), " missing") ? fail("{} needs a value", last) : fail("{}", error.what());
    }
    Arguments arguments;
    for (const auto& [option, parsed] : declared) {
        if (!parsed->results().empty()) {
            arguments.set(option->name, parsed->results());
        }
    }

    CommandWords positionals = app.remaining();
    RETURN_IF_ERROR(refuse_unknown_options(command, positionals));
    // In `run git checkout -- file` it belongs to git.
    const bool separator_is_ours = positionals.empty() || dashes_of(command) != Dashes::AreWordsAfterFirst;
    positionals.insert(positionals.end(),
                       after_separator.begin() + (separator_is_ours && !after_separator.empty() ? 1 : 0),
                       after_separator.end());
    RETURN_IF_ERROR(assign_positionals(command, positionals, arguments));
    RETURN_IF_ERROR(check_values(command, arguments));
    return arguments;
}

}  // namespace aftertrace::cli

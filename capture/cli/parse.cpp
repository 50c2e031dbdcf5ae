#include "cli/parse.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "cli/help.h"

namespace aftertrace::cli {
namespace {

using CommandWords = std::vector<std::string>;

Dashes dashes_of(const Command& command) {
    const auto found =
        std::ranges::find_if(command.options, [](const Option& option) { return option.dashes != Dashes::AreOptions; });
    return found == command.options.end() ? Dashes::AreOptions : found->dashes;
}

struct TypedOption {
    const Option* option = nullptr;
    std::optional<std::string> value;  ///< when it is in the same word: --limit=5, -n5
};

TypedOption option_in(const Command& command, std::string_view word) {
    for (const Option& option : command.options) {
        if (is_positional(option)) {
            continue;
        }
        const bool has_short_name = !option.short_name.empty();
        if (word == option.name || (has_short_name && word == option.short_name)) {
            return {&option};
        }
        if (word.starts_with(option.name + "=")) {
            return {&option, std::string(word.substr(option.name.size() + 1))};
        }
        if (has_short_name && !option.value.empty() && word.starts_with(option.short_name)) {
            return {&option, std::string(word.substr(option.short_name.size()))};
        }
    }
    return {};
}

/// `rest` starts after the option's own word, and loses the value if that is a word of its own.
Status take_option(const TypedOption& typed, std::string_view word, std::span<const std::string>& rest,
                   Arguments& arguments) {
    const Option& option = *typed.option;
    if (option.value.empty() && typed.value) {
        return fail("{} takes no value", option.name);
    }
    if (option.value.empty() || typed.value) {
        arguments.add(option.name, typed.value.value_or(""));
        return {};
    }
    if (rest.empty() || rest.front() == "--") {
        return fail("{} needs a value", word);
    }
    arguments.add(option.name, rest.front());
    rest = rest.subspan(1);
    return {};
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

Status assign_positionals(const Command& command, const CommandWords& words, Arguments& arguments) {
    auto next = words.begin();
    for (const Option& option : command.options) {
        while (is_positional(option) && next != words.end() && (option.repeats || !arguments.has(option.name))) {
            arguments.add(option.name, *next++);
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
            if (!option.choices.empty() && std::ranges::count(option.choices, value) == 0) {
                return fail("{} takes one of {}, not \"{}\"", option.name, join(option.choices, ", "), value);
            }
        }
    }
    return {};
}

}  // namespace

Result<std::optional<Arguments>> parse_arguments(const Command& command, std::span<const std::string> words) {
    const Dashes dashes = dashes_of(command);
    Arguments arguments;
    CommandWords positionals;
    // What is left when the options end is all positional. In `run git checkout -- file`, the -- belongs to git.
    while (!words.empty() && (dashes != Dashes::AreWordsAfterFirst || positionals.empty())) {
        const std::string& word = words.front();
        words = words.subspan(1);
        if (word == "--") {
            break;
        }
        if (is_one_of(word, {"--help", "-h"})) {
            return std::nullopt;
        }
        if (const TypedOption typed = option_in(command, word); typed.option != nullptr) {
            RETURN_IF_ERROR(take_option(typed, word, words, arguments));
        } else if (word.size() > 1 && word.starts_with(dashes == Dashes::AreWordsIfUnknown ? "--" : "-")) {
            return unknown_option(command, word);
        } else {
            positionals.push_back(word);
        }
    }
    positionals.insert(positionals.end(), words.begin(), words.end());
    RETURN_IF_ERROR(assign_positionals(command, positionals, arguments));
    RETURN_IF_ERROR(check_values(command, arguments));
    return arguments;
}

}  // namespace aftertrace::cli

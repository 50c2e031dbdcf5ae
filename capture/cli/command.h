#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

// Commands describe themselves as data. The parser, --help, the man pages and the completions all work from it.
namespace aftertrace::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kBreach = 1;
inline constexpr int kError = 2;

/// How a positional that takes the remaining words treats those that start with a dash.
enum class Dashes : std::uint8_t {
    AreOptions,
    AreWordsIfUnknown,   ///< a single dash that is no option of ours, as in `search rm -rf`
    AreWordsAfterFirst,  ///< as in `run ls -l`
};

struct Option {
    std::string name;   ///< "--json", or "ID" for a positional
    std::string value;  ///< the placeholder of an option's value, such as "FILE"; empty for a flag or a positional
    std::string help;
    std::string short_name;  ///< "-o"
    std::vector<std::string> choices;
    bool required = false;
    bool repeats = false;  ///< a positional that takes the remaining words, or an option that can be given again
    Dashes dashes = Dashes::AreOptions;
};

/// What was typed, by Option::name.
class Arguments {
public:
    bool has(std::string_view name) const { return values_.contains(name); }
    /// The last one given.
    std::string value(std::string_view name, std::string_view otherwise = "") const;
    std::vector<std::string> values(std::string_view name) const;

    void add(const std::string& name, std::string given) { values_[name].push_back(std::move(given)); }

private:
    std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

enum class Group : std::uint8_t { Record, Investigate, Trust, Maintain };

struct Command {
    std::string name;
    Group group = Group::Investigate;
    std::string summary;  ///< one line
    std::string details;  ///< paragraphs and examples, shown below the options
    std::vector<Option> options;
    /// Returns the exit status. An error is printed on stderr, and the status is kError.
    Result<int> (*run)(const Arguments&) = nullptr;
    bool paged = false;  ///< long output goes to a pager, so it cannot be for a command that asks or follows
};

/// The build lists them: commands/NAME.cpp defines `Command NAME_command()`.
std::vector<Command> all_commands();

}  // namespace aftertrace::cli

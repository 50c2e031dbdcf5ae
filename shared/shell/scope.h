#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shell/options.h"
#include "shell/syntax.h"

namespace aftertrace::shell {

/// What is known of the shell before the text runs. Any of it may be empty.
struct Surroundings {
    std::string_view cwd;
    std::string_view home;
    std::string_view project;
    std::vector<std::pair<std::string_view, std::string_view>> likely;  ///< variables, and what they usually hold
};

/// An absolute path, unless it is Unknown.
struct Location {
    std::string path;
    Certainty certainty = Certainty::Literal;

    /// Where `argument` leads from here. A path with a variable after a known start counts as Guessed.
    Location follow(const Argument& argument) const;
};

/// The working directory and variables of one shell, as far as its text tells them.
class Scope {
public:
    explicit Scope(const Surroundings& surroundings);

    const Location& cwd() const { return cwd_; }
    void move_to(Location folder);
    /// Acts on cd, pushd and popd.
    void change_directory(std::string_view builtin, std::span<const Word> arguments);

    /// After a change of directory that may not have run.
    void doubt_cwd() { cwd_.certainty = std::max(cwd_.certainty, Certainty::Guessed); }

    /// A loop's variable can have several values. With none it becomes unknown.
    void assign(std::string_view name, std::span<const Word> values, Certainty at_best);

    /// Fills in what is known. Braces and loop variables make several words of one.
    void settle(std::vector<Word>& words);
    /// For a place that takes one word only.
    void settle(Word& word);

    /// Whether so much was filled in that the rest was left unknown.
    bool exhausted() const { return allowance_ == 0; }

    void enter_subshell();
    void leave_subshell();

private:
    struct Variable {
        std::string name;
        std::vector<Word> values;
    };
    struct Saved {
        Location cwd;
        std::size_t variables = 0;
    };

    std::vector<Word> values_of(const Expansion& expansion) const;
    std::vector<Word> values_or_fallback(const Expansion& expansion);
    std::vector<Word> output_of(std::string_view command) const;
    std::vector<Word> readings_of(const Word& word);
    void add_alternatives(Word word, std::vector<Word>& words);
    bool spend(std::size_t bytes);

    const Surroundings& surroundings_;
    Location cwd_;
    Location previous_{"", Certainty::Unknown};
    std::vector<Location> pushed_;
    std::vector<Variable> variables_;
    std::vector<Saved> saved_;
    std::size_t allowance_ = 4 << 20;  ///< bytes that filling in may still add
};

/// Whether the word is NAME=value.
bool is_assignment(std::string_view word);

}  // namespace aftertrace::shell

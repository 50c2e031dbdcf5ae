#include "shell/scope.h"

#include <algorithm>
#include <utility>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"

namespace aftertrace::shell {
namespace {

constexpr std::size_t kMaxFolderLength = 1024;
constexpr std::size_t kMaxValueLength = 4096;
constexpr std::size_t kVariablesSearched = 256;
constexpr std::size_t kCostOfExpandedWord = 128;

std::vector<Word> one_value(std::string_view text, Certainty certainty, std::string_view suffix = "") {
    std::vector<Word> values;
    if (!text.empty()) {
        values.emplace_back().text.append(text).append(suffix);
        values.back().certainty = certainty;
    }
    return values;
}

/// The first innermost `{a,b}`.
Range find_alternatives(std::string_view text) {
    std::size_t open = kNowhere;
    bool comma = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        if (text[index] == '{') {
            open = index;
            comma = false;
        } else if (text[index] == '}' && open != kNowhere && comma) {
            return {open, index + 1};
        } else if (text[index] == '}') {
            open = kNowhere;
        }
        comma = comma || text[index] == ',';
    }
    return {};
}

void append(Word& word, const Word& value) {
    word.text += value.text;
    word.certainty = std::max(word.certainty, value.certainty);
    word.glob = word.glob || value.glob;
}

/// `{1..3}`, which is not expanded here.
bool has_sequence(const Word& word) {
    const std::size_t dots = word.text.find("..", word.text.find('{'));
    return word.braces && dots != kNowhere && word.text.find('}', dots) != kNowhere;
}

/// The shell splits the value of a bare variable at its spaces, so `$COMMAND` can be a whole command.
void add_fields(const Word& word, std::vector<Word>& words) {
    for (std::string_view rest = word.text; !rest.empty();) {
        const std::string_view field = take_word(rest);
        if (!field.empty()) {
            words.push_back({std::string(field), {}, word.certainty, has_glob(field)});
        }
    }
}

}  // namespace

bool is_assignment(std::string_view word) {
    const auto* end = std::find_if(word.begin(), word.end(), [](char c) { return !is_alnum(c) && c != '_'; });
    const std::string_view rest(end, word.end());
    return end != word.begin() && !is_digit(word[0]) && (rest.starts_with('=') || rest.starts_with("+="));
}

Location Location::follow(const Argument& argument) const {
    const std::string_view text = argument.text;
    const bool absolute = text.starts_with('/');
    const bool starts_unknown =
        argument.certainty == Certainty::Unknown && (text.starts_with('$') || text.starts_with('~'));
    if (starts_unknown || (!absolute && certainty == Certainty::Unknown)) {
        return {std::string(text), Certainty::Unknown};
    }
    const Certainty own = std::min(argument.certainty, Certainty::Guessed);
    return {resolve_path(path, text), absolute ? own : std::max(own, certainty)};
}

Scope::Scope(const Surroundings& surroundings)
    : surroundings_(surroundings),
      cwd_{std::string(surroundings.cwd), surroundings.cwd.starts_with('/') ? Certainty::Literal : Certainty::Unknown} {
}

void Scope::move_to(Location folder) {
    if (folder.path.size() > kMaxFolderLength) {
        folder = {"", Certainty::Unknown};
    }
    previous_ = std::exchange(cwd_, std::move(folder));
}

void Scope::change_directory(std::string_view builtin, std::span<const Word> arguments) {
    const Options options(arguments, "");
    if (builtin == "popd") {
        move_to(pushed_.empty() ? Location{"", Certainty::Unknown} : pushed_.back());
        pushed_.resize(pushed_.empty() ? 0 : pushed_.size() - 1);
        return;
    }
    if (builtin == "pushd") {
        pushed_.push_back(cwd_);
    }
    if (options.operands().empty()) {
        move_to(
            {std::string(surroundings_.home), surroundings_.home.empty() ? Certainty::Unknown : Certainty::Literal});
    } else if (options.operand(0) == "-") {
        move_to(previous_);
    } else {
        Argument folder = options.operands()[0];
        folder.certainty = std::max(folder.certainty, folder.glob ? Certainty::Guessed : Certainty::Literal);
        move_to(cwd_.follow(folder));
    }
}

void Scope::assign(std::string_view name, std::span<const Word> values, Certainty at_best) {
    Variable variable{std::string(name), {}};
    if (std::all_of(values.begin(), values.end(),
                    [](const Word& value) { return value.text.size() <= kMaxValueLength; })) {
        variable.values.assign(values.begin(), values.end());
    }
    for (Word& value : variable.values) {
        value.certainty = std::max(value.certainty, at_best);
    }
    variables_.push_back(std::move(variable));
}

std::vector<Word> Scope::output_of(std::string_view command) const {
    command = trim(command);
    if (command == "git rev-parse --show-toplevel") {
        return one_value(surroundings_.project, Certainty::Guessed);
    }
    if (command.starts_with("which ") || command.starts_with("command -v ")) {
        return one_value("/usr/bin/", Certainty::Guessed, command.substr(command.rfind(' ') + 1));
    }
    const std::string_view program = take_word(command);
    if (program == "pwd" && cwd_.certainty != Certainty::Unknown) {
        return one_value(cwd_.path, Certainty::Guessed);
    }
    return one_value(program == "mktemp" ? "/tmp/tmp.XXXXXXXXXX" : "", Certainty::Guessed);
}

std::vector<Word> Scope::values_of(const Expansion& expansion) const {
    const std::string_view name = expansion.source;
    if (expansion.kind == Expansion::Kind::Output) {
        return output_of(name);
    }
    if (expansion.kind == Expansion::Kind::Tilde) {
        if (name.empty() || name == file_name_of(surroundings_.home)) {
            return one_value(surroundings_.home, Certainty::Literal);
        }
        return name == "root" ? one_value("/root", Certainty::Guessed) : one_value("/home/", Certainty::Guessed, name);
    }
    for (std::size_t age = 1; age <= std::min(variables_.size(), kVariablesSearched); ++age) {
        if (const Variable& variable = variables_[variables_.size() - age]; variable.name == name) {
            return variable.values;
        }
    }
    if (name == "HOME") {
        return one_value(surroundings_.home, Certainty::Literal);
    }
    if (name == "XDG_CONFIG_HOME") {
        return one_value(surroundings_.home, Certainty::Guessed, "/.config");
    }
    if (name == "PWD") {
        return one_value(cwd_.certainty == Certainty::Unknown ? std::string_view() : cwd_.path, Certainty::Guessed);
    }
    const auto found = std::ranges::find(surroundings_.likely, name, [](const auto& entry) { return entry.first; });
    return one_value(found == surroundings_.likely.end() ? "" : found->second, Certainty::Guessed);
}

bool Scope::spend(std::size_t bytes) {
    allowance_ -= std::min(allowance_, bytes + kCostOfExpandedWord);
    return allowance_ > 0;
}

/// Variables seldom outlive a call, so one that the text does not set most likely falls back.
std::vector<Word> Scope::values_or_fallback(const Expansion& expansion) {
    std::vector<Word> values = values_of(expansion);
    if (values.empty() && !expansion.fallback.empty()) {
        values = readings_of(expansion.fallback.front());
        for (Word& value : values) {
            value.certainty = std::max(value.certainty, Certainty::Guessed);
        }
    }
    return values;
}

/// One reading for each value of the word's loop variable. Several such variables advance together.
std::vector<Word> Scope::readings_of(const Word& word) {
    std::vector<Word> readings{{"", {}, word.certainty, word.glob, word.braces, word.quoted}};
    std::size_t done = 0;
    for (const Expansion& expansion : word.expansions) {
        std::vector<Word> values = exhausted() ? std::vector<Word>() : values_or_fallback(expansion);
        if (values.empty()) {
            values =
                one_value(std::string_view(word.text).substr(expansion.offset, expansion.length), Certainty::Unknown);
        }
        while (readings.size() < values.size() && spend(word.text.size() + readings.back().text.size())) {
            readings.push_back(readings.back());
        }
        readings.resize(exhausted() ? 1 : readings.size());
        for (std::size_t index = 0; index < readings.size(); ++index) {
            const Word& value = values[index % values.size()];
            readings[index].text.append(word.text, done, expansion.offset - done);
            append(readings[index], value);
            spend(value.text.size());
        }
        done = expansion.offset + expansion.length;
    }
    for (Word& reading : readings) {
        reading.text.append(word.text, done);
    }
    return readings;
}

void Scope::add_alternatives(Word word, std::vector<Word>& words) {
    std::vector<Word> waiting;
    waiting.push_back(std::move(word));
    while (!waiting.empty()) {
        Word next = std::move(waiting.back());
        waiting.pop_back();
        const Range braces = next.braces && !exhausted() ? find_alternatives(next.text) : Range();
        if (braces.empty()) {
            next.certainty = std::max(next.certainty, has_sequence(next) ? Certainty::Guessed : Certainty::Literal);
            words.push_back(std::move(next));
            continue;
        }
        const auto choices =
            split(std::string_view(next.text).substr(braces.begin + 1, braces.end - braces.begin - 2), ',');
        for (auto choice = choices.rbegin(); choice != choices.rend() && spend(next.text.size()); ++choice) {
            waiting.push_back(next);
            waiting.back().text.replace(braces.begin, braces.end - braces.begin, *choice);
        }
    }
}

void Scope::settle(std::vector<Word>& words) {
    const auto is_plain = [](const Word& word) { return word.expansions.empty() && !word.braces; };
    if (std::all_of(words.begin(), words.end(), is_plain)) {
        return;
    }
    std::vector<Word> settled;
    settled.reserve(words.size());
    for (Word& word : words) {
        if (is_plain(word) || is_assignment(word.text)) {
            settle(word);
            settled.push_back(std::move(word));
            continue;
        }
        const bool bare = !word.quoted && word.expansions.size() == 1 && word.expansions[0].length == word.text.size();
        for (Word& reading : readings_of(word)) {
            const bool splits = !word.quoted && reading.certainty != Certainty::Unknown &&
                                contains(reading.text, " ") && !contains(surroundings_.home, " ");
            // The spaces may as well be in one folder's name.
            reading.certainty = std::max(reading.certainty, splits ? Certainty::Guessed : Certainty::Literal);
            reading.glob = reading.glob || (bare && contains(reading.text, "*"));
            if (bare && (splits || reading.text.empty()) && !reading.text.starts_with('/')) {
                spend(reading.text.size() * kCostOfExpandedWord / 2);
                add_fields(reading, settled);
            } else {
                add_alternatives(std::move(reading), settled);
            }
        }
    }
    words = std::move(settled);
}

void Scope::settle(Word& word) {
    if (!word.expansions.empty()) {
        word = std::move(readings_of(word).front());
    }
}

void Scope::enter_subshell() {
    saved_.push_back({cwd_, variables_.size()});
}

void Scope::leave_subshell() {
    cwd_ = std::move(saved_.back().cwd);
    variables_.resize(saved_.back().variables);
    saved_.pop_back();
}

}  // namespace aftertrace::shell

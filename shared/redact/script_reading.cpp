#include "redact/script_reading.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/path.h"
#include "base/word_list.h"
#include "redact/alphabet.h"
#include "redact/names.h"
#include "redact/requests.h"
#include "shell/options.h"

namespace aftertrace::redact {
namespace {

/// What a command prints. Nothing stands for no output, or for none that could be taken for a secret.
using Printed = std::optional<Expectation>;

constexpr std::string_view kQuietPrograms =
    "cd pushd popd source . set unset test [ [[ true false : mkdir chmod chown rm ln touch sleep wc pwd ls "
    "which exit umask direnv pbcopy xclip";
constexpr std::string_view kCopiers =
    "cat head tail less more bat tac nl strings tr sort uniq rev fold column paste base64 xxd od hexdump tee cut "
    "Get-Content diff";
/// Their first operand says what to pick.
constexpr std::string_view kPickers = "grep egrep fgrep rg ag sed awk gawk jq yq jaq gojq dasel";
/// Variables whose values could not be taken for a secret.
constexpr WordList kWordyEndings = "USER|USERNAME|EMAIL|ENV|PORT|HOST|REGION|PROFILE|DOMAIN|STAGE";
constexpr std::size_t kMaxCommandsRead = 512;
constexpr std::size_t kMaxTrimLength = 64;

Printed both(const Printed& left, const Printed& right) {
    if (!left || !right) {
        return left ? left : right;
    }
    return together(*left, *right);
}

bool is_secret_variable(std::string_view name) {
    const Hint hint = classify_name(name).hint;
    return !name.ends_with("PWD") ? hint >= Hint::Weak || is_secret_name(name) : hint == Hint::Certain;
}

/// What a launcher that no table knows runs to print something, as in `heroku run printenv TOKEN`; else empty.
std::string printer_launched_by(const shell::Command& command) {
    std::string text;
    if (has_word(kCopiers, command.program) || has_word(kPickers, command.program) ||
        has_word(kQuietPrograms, command.program) || has_word("echo printf git gh man", command.program)) {
        return text;
    }
    for (const shell::Word& word : command.arguments) {
        if (text.empty() && starts_with_listed(word.text, "printenv |echo $|cat ")) {
            return word.text;
        }
        if (!text.empty() || has_word("printenv cat", word.text)) {
            text.append(shell_quote(word.text)) += ' ';
        }
    }
    return text;
}

/// Of `printenv`. After a launcher such as `heroku run`, that one's own options may follow.
std::vector<std::string> variables_named(const shell::Command& command) {
    std::vector<std::string> names;
    for (const shell::Word& word : command.arguments) {
        if (!word.text.starts_with('-') && (names.empty() || !kLower.occurs_in(word.text))) {
            names.push_back(word.text);
        }
    }
    return names;
}

/// The script with each way of printing a variable spelt as the shell's reader knows it: PowerShell's `$env:NAME`,
/// `${!NAME}`, and a value that is only trimmed, as by `${NAME#Bearer }`.
std::string with_plain_variables(std::string_view original) {
    const std::string script = replace_all(original, "$env:", "$");
    std::string plain;
    std::size_t copied = 0;
    for (std::size_t at = script.find("${"); at != kNowhere; at = script.find("${", std::max(at + 2, copied))) {
        const bool is_indirect = letter_at(script, at + 2) == '!';
        const std::size_t begin = at + (is_indirect ? 3 : 2);
        const std::size_t end = kIdentifier.skip(script, begin);
        const std::size_t close = Alphabet("{}").find(script, end, kMaxTrimLength);
        if (end > begin && letter_at(script, close) == '}' &&
            (is_indirect || starts_with_listed(slice(script, end), "#|%|/|@"))) {
            plain.append(script, copied, at - copied).append(is_indirect ? "$(printenv $" : "${");
            plain.append(script, begin, end - begin) += is_indirect ? ')' : '}';
            copied = close + 1;
        }
    }
    return plain.append(script, copied);
}

/// The quoted texts of a program in another language, each with what follows it.
std::vector<std::pair<std::string_view, std::string_view>> literals_of(std::string_view source) {
    static constexpr Alphabet kLiteralQuotes("'\"");
    std::vector<std::pair<std::string_view, std::string_view>> literals;
    for (std::size_t open = kLiteralQuotes.find(source, 0); open < source.size();) {
        const std::size_t close = std::min(source.find(source[open], open + 1), source.size());
        literals.emplace_back(slice(source, open + 1, close), slice(source, close + 1));
        open = kLiteralQuotes.find(source, close + 1);
    }
    return literals;
}

class ScriptReader {
public:
    explicit ScriptReader(const Provenance& provenance) : provenance_(provenance) {}

    ScriptReading run() && {
        const std::string script = with_plain_variables(provenance_.script);
        shell::walk(script, {.cwd = "/"}, [this](const shell::Command& command) { return visit(command); });
        const Printed unread = printed_.size() == kMaxCommandsRead ? Printed(Expectation{}) : std::nullopt;
        reading_.output = both(take({0, printed_.size()}), unread).value_or(Expectation{});
        return std::move(reading_);
    }

private:
    shell::Inside visit(const shell::Command& command) {
        note_given(command);
        note_written_by_program(command);
        shell::Inside inside;
        if (command.position < kMaxCommandsRead) {
            if (std::string launched = command.wraps ? "" : printer_launched_by(command); !launched.empty()) {
                inside.texts.push_back(std::move(launched));
            }
            printed_.resize(command.position);
            printed_.push_back(command.wraps || !inside.texts.empty() ? std::nullopt : printed_by(command));
        }
        return inside;
    }

    Expectation expect_of(const shell::Command& command, std::string_view path) const {
        // $DB_PASSWORD_FILE
        if (path.starts_with("${") && ends_with_listed(path, "_FILE}|_PATH}")) {
            path = slice(path, 2, path.rfind('_'));
        }
        if (const auto copy = copies_.find(path); copy != copies_.end()) {
            return copy->second;
        }
        const bool has_moved = command.cwd->path != "/" && !path.starts_with('/') && !path.starts_with('~');
        return expect_of_file(has_moved ? command.cwd->path + "/" + std::string(path) : std::string(path), provenance_);
    }

    /// Output that another command takes does not reach the terminal.
    Printed take(shell::Range range) {
        Printed all;
        for (std::size_t position = range.begin; position < std::min(range.end, printed_.size()); ++position) {
            all = both(all, std::exchange(printed_[position], std::nullopt));
        }
        return all;
    }

    Printed printed_by(const shell::Command& command) {
        const Printed piped = take(command.piped);
        const Printed substituted = take(command.substituted);
        const std::string_view program = command.program;
        if (program.empty() || has_word("export local declare readonly", program)) {
            const Printed value = both(substituted, files_fed(command));
            assign(program.empty() ? command.assignments : command.arguments,
                   value ? value : of_variables(command.variables));
            return program.empty() ? files_fed(command) : std::nullopt;
        }
        if (has_word("echo printf print Write-Output Write-Host", program) ||
            (program.starts_with("${") && command.arguments.empty())) {
            return both(both(both(piped, substituted), files_fed(command)), of_variables(command.variables));
        }
        if (has_word("cp mv read mapfile readarray", program)) {
            note_kept(command, piped);
            return std::nullopt;
        }
        if (Printed kept = program == "tee" ? target_of(command) : std::nullopt) {
            return kept;
        }
        if (program == "printenv" && !command.arguments.empty()) {
            return of_variables(variables_named(command));
        }
        if (has_word(kCopiers, program) || has_word(kPickers, program)) {
            return filtered(command, both(piped, files_fed(command)));
        }
        if (program == "git" && command.arguments.size() >= 2 &&
            has_word("show cat-file", command.arguments.front().text)) {
            const std::string_view object = command.arguments.back().text;
            return contains(object, ":") ? expect_of(command, object.substr(object.find(':') + 1)) : Expectation{};
        }
        return has_word(kQuietPrograms, program) ? std::nullopt : Printed(answer_of_program(command, piped));
    }

    Expectation answer_of_program(const shell::Command& command, const Printed& piped) const {
        Expectation answer = answer_to(command);
        // `python -m json.tool`, or any other program that reshapes what it is given.
        const Printed input = both(piped, files_fed(command));
        if (answer.reach == Reach::None && input && input->reach != Reach::None && !only_talks(command) &&
            !has_word("curl wget", command.program) && !stores_secret(command)) {
            answer.reach = command.program.starts_with("python") ? Reach::Lone : Reach::Brief;
        }
        return answer;
    }

    /// A secret that is copied to another file, or read into a variable, may be printed from there.
    void note_kept(const shell::Command& command, const Printed& piped) {
        if (command.arguments.empty()) {
            return;
        }
        const bool copies = has_word("cp mv", command.program);
        const Printed source = copies ? expect_of(command, command.arguments[0].text) : both(piped, files_fed(command));
        if (source && source->reach != Reach::None) {
            (copies ? copies_ : variables_)[command.arguments.back().text] = *source;
        }
    }

    void assign(std::span<const shell::Word> words, const Printed& value) {
        for (const shell::Word& word : words) {
            if (value && value->reach != Reach::None && shell::is_assignment(word.text)) {
                variables_[word.text.substr(0, word.text.find('='))] = *value;
            }
        }
    }

    Printed of_variables(std::span<const std::string> names) const {
        Printed all;
        for (const std::string& name : names) {
            if (const auto known = variables_.find(name); known != variables_.end()) {
                all = both(all, known->second);
            } else if (is_secret_variable(name)) {
                all = both(all, Expectation{.reach = Reach::Anywhere, .name = name});
            } else if (name == "KEY" || name == "key") {
                all = both(all, Expectation{.reach = Reach::Lone});
            } else if (!has_word("? HOME PWD", name) && !ends_with_listed(name, kWordyEndings)) {
                all = both(all, Expectation{});
            }
        }
        return all;
    }

    Printed files_fed(const shell::Command& command) const {
        Printed all;
        for (const shell::Redirection& redirection : command.redirections) {
            if (redirection.kind == shell::Redirection::Kind::Read) {
                all = both(all, expect_of(command, redirection.target.text));
            } else if (redirection.kind != shell::Redirection::Kind::Write) {
                all = both(all, of_variables(command.variables));
            }
        }
        return all;
    }

    static shell::Options options_of(const shell::Command& command) {
        const std::string_view program = command.program;
        if (has_word("head tail cut base64 fold xxd", program)) {
            return {command.arguments, has_word("base64", program) ? "w" : "n c d f w l"};
        }
        if (program == "rg") {
            return {command.arguments, "e A B C m g t r"};
        }
        return {command.arguments, has_word("sed awk gawk", program) ? "e F v i=" : "e A B C m g t include exclude"};
    }

    Printed filtered(const shell::Command& command, Printed input) const {
        const std::string_view program = command.program;
        const shell::Options options = options_of(command);
        const bool searches = has_word("grep egrep fgrep rg ag", program);
        if ((searches && options.has("l L c q count quiet")) || (program == "sed" && options.has("i in-place"))) {
            return std::nullopt;
        }
        std::span<const shell::Argument> files = options.operands();
        std::string_view expression;
        if (has_word(kPickers, program) && options.has("e") && !has_word("jq yq", program)) {
            expression = options.values("e").back().text;
        } else if (has_word(kPickers, program) && !files.empty()) {
            expression = files.front().text;
            files = files.subspan(1);
        }
        for (const shell::Argument& file : has_word("tee tr", program) ? files.first(0) : files) {
            input = both(input, expect_of(command, file.text));
        }
        Expectation output = input.value_or(Expectation{});
        const Pick pick = pick_of(expression);
        if (has_word("jq yq jaq gojq dasel", program)) {
            return picked(std::move(output), pick);
        }
        if (pick.kind == Pick::Kind::Secret && output.name.empty()) {
            output.name = pick.name;
        }
        // Lines that were found by a secret's name give up their values once the name is cut off.
        const bool cuts = has_word("cut awk gawk sed", program) || (searches && options.has("o only-matching"));
        if ((cuts || (program == "rg" && options.has("r"))) && !output.name.empty() && output.reach < Reach::OwnLine) {
            output.reach =
                output.file >= FileKind::Config || pick.kind == Pick::Kind::Secret ? Reach::OwnLine : Reach::Lone;
        }
        return input || output.reach != Reach::None ? Printed(std::move(output)) : std::nullopt;
    }

    static Expectation picked(Expectation input, const Pick& pick) {
        if (pick.kind == Pick::Kind::Secret) {
            return {.reach = pick.has_others ? Reach::Lone : Reach::OwnLine, .name = pick.name};
        }
        return pick.kind == Pick::Kind::Public ? Expectation{} : std::move(input);
    }

    /// What the command writes to, if that is a place for secrets.
    Printed target_of(const shell::Command& command) const {
        std::vector<std::string_view> paths;
        for (const shell::Redirection& redirection : command.redirections) {
            if (redirection.kind == shell::Redirection::Kind::Write) {
                paths.push_back(redirection.target.text);
            }
        }
        const bool copies_input = has_word("install cp sponge", command.program) && !command.input.empty();
        if ((copies_input || has_word("tee sed perl", command.program)) && !command.arguments.empty()) {
            paths.push_back(command.arguments.back().text);
        }
        for (const std::string_view path : paths) {
            if (Expectation file = expect_of(command, path); file.file >= FileKind::Secrets) {
                return file;
            }
        }
        return std::nullopt;
    }

    void note_given(const shell::Command& command) {
        const Printed target = target_of(command);
        const bool is_stored = !target && !command.wraps && !has_word(kCopiers, command.program) &&
                               !has_word(kPickers, command.program) && !has_word("echo printf", command.program) &&
                               stores_secret(command);
        if ((!target && !is_stored) || reading_.given.size() >= kMaxCommandsRead) {
            return;
        }
        // The walk leaves printf's format before its argument.
        const std::string_view input = command.input.substr(listed_prefix(command.input, "%s\n |%s ").size());
        reading_.given.push_back({std::string(input), target.value_or(Expectation{.reach = Reach::OwnLine})});
        if (!is_stored && !has_word("echo printf sed perl", command.program)) {
            return;
        }
        std::string words;
        for (const shell::Word& word : command.arguments) {
            // The parts of s/old/new/ are values of their own.
            const bool substitutes = has_word("sed perl", command.program) && word.text.starts_with('s') &&
                                     word.text.size() > 1 && !is_alnum(word.text[1]);
            if (word.certainty != shell::Certainty::Unknown && !is_listed(word.text, "-n|-e|%s|%s\\n")) {
                words.append(substitutes ? replace_all(word.text, word.text.substr(1, 1), "\n") : word.text) += '\n';
            }
        }
        reading_.given.push_back({std::move(words), target.value_or(Expectation{Reach::Lone, FileKind::Secrets})});
    }

    /// open('token.txt', 'w').write('…'), in any language.
    void note_written_by_program(const shell::Command& command) {
        const std::string source = is_interpreter(command.program) ? program_text(command) : "";
        if (!contains_listed(source, "write|put_contents") || reading_.given.size() >= kMaxCommandsRead) {
            return;
        }
        Printed target;
        std::string texts;
        for (const auto& [literal, rest] : literals_of(source)) {
            const bool may_be_path = starts_with_listed(rest, ",|).write") && !kSpaces.occurs_in(literal);
            if (Expectation file = may_be_path && !target ? expect_of(command, literal) : Expectation{};
                file.file >= FileKind::Secrets) {
                target = std::move(file);
            } else if (literal.size() >= sizeof(std::uint64_t) && !kConstantName.spells(literal)) {
                texts.append(replace_all(literal, "\\n", "\n")) += '\n';
            }
        }
        if (target) {
            reading_.given.push_back({std::move(texts), *std::move(target)});
        }
    }

    const Provenance& provenance_;
    std::vector<Printed> printed_;  ///< by position
    std::map<std::string, Expectation, std::less<>> variables_;
    std::map<std::string, Expectation, std::less<>> copies_;  ///< of files of secrets, by path
    ScriptReading reading_;
};

}  // namespace

ScriptReading read_script(const Provenance& provenance) {
    return ScriptReader(provenance).run();
}

bool is_part_of_command(std::string_view script, std::string_view text) {
    if (!contains(text, " ") || !contains(script, text)) {
        return false;
    }
    bool is_part = false;
    shell::walk(script, {.cwd = "/"}, [&](const shell::Command& command) {
        std::string words(command.program);
        for (const shell::Word& word : command.arguments) {
            words.append(" ").append(replace_all(word.text, " ", "\n"));
        }
        is_part |= !has_word("echo printf", command.program) && contains(words, text);
        return shell::Inside();
    });
    return is_part;
}

Expectation expect_of_file(std::string_view path, const Provenance& provenance) {
    const FileKind kind = kind_of_file(path);
    if (kind == FileKind::Credential) {
        return {Reach::Anywhere, kind, std::string(file_name_of(path))};
    }
    if (kind == FileKind::Secrets && is_env_file(path)) {
        return {Reach::Anywhere, kind};
    }
    if (contains(file_name_of(path), "pub") && names_no_secret(file_name_of(path))) {
        return {Reach::None, kind};
    }
    // Such a file has ids and certificates too.
    const bool is_sensitive = kind == FileKind::Secrets || (kind >= FileKind::Other && provenance.has_random_word &&
                                                            provenance.is_sensitive && provenance.is_sensitive(path));
    if (is_sensitive) {
        return {Reach::Lone, FileKind::Secrets};
    }
    // People keep a key in a file such as ~/.openai, and a shell's history has those that they typed.
    const bool is_hidden =
        kind == FileKind::Other && file_name_of(path).size() > 2 && file_name_of(path).rfind('.') == 0;
    const bool is_public = file_name_of(path).starts_with(".git") || (is_hidden && names_no_secret(file_name_of(path)));
    return {is_hidden && !is_public ? Reach::Lone : Reach::None, kind};
}

Expectation together(const Expectation& left, const Expectation& right) {
    Expectation both{std::min(left.reach, right.reach), std::max(left.file, right.file),
                     left.name.empty() || right.name.empty() ? left.name + right.name : ""};
    if (both.reach == Reach::None) {
        // An env file's own lines can be told from others by their form.
        const Expectation& secret = left.reach == Reach::None ? right : left;
        both.reach = secret.reach == Reach::None || secret.file == FileKind::Secrets
                         ? Reach::None
                         : std::min(secret.reach, Reach::Lone);
        both.name = secret.reach == Reach::None ? "" : secret.name;
    }
    if (both.file == FileKind::Credential && left.file != right.file) {
        both.file = FileKind::Secrets;
    }
    return both;
}

}  // namespace aftertrace::redact

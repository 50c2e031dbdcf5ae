#include "redact/commands.h"

#include "redact/alphabet.h"
#include "redact/randomness.h"
#include "redact/scan.h"
#include "redact/values.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kMaxCommandLength = 2048;
constexpr Alphabet kWordEnds = kSpaces.with("\"'`;|&");

/// The words of one command, written for a shell, as a list in a program, or as a process's arguments.
class CommandWords {
public:
    CommandWords(const View& view, Extent place)
        : view_(view),
          text_(view.text().substr(0, std::min(place.end, place.begin + kMaxCommandLength))),
          at_(place.begin) {}

    /// Without its quotes. Empty at the end of the command.
    std::optional<Extent> next() {
        const bool is_item = letter_at(text_, at_) == kItemBreak;
        skip_separators();
        if (at_ >= text_.size() || (kWordEnds.has(text_[at_]) && !kQuotes.has(text_[at_]))) {
            return std::nullopt;
        }
        const std::size_t begin = at_;
        if (is_item) {
            at_ = kLineEnds.find(text_, begin);
            return Extent{begin, at_};
        }
        at_ = kWordEnds.find(text_, begin);
        if (const auto literal = quoted_value(view_, at_); literal && kQuotes.has(letter_at(text_, at_))) {
            at_ = literal->end + 1;
            return Extent{kQuotes.has(text_[begin]) ? literal->begin : begin, literal->end};
        }
        return at_ > begin ? std::optional(Extent{begin, at_}) : std::nullopt;
    }

    std::size_t position() const { return at_; }

private:
    void skip_separators() {
        static constexpr Alphabet kSeparators = kBlanks.with(",\x1f");
        at_ = skip_line_continuations(view_, kSeparators.skip(text_, at_));
    }

    const View& view_;
    std::string_view text_;
    std::size_t at_;
};

/// A program's name, and not a folder or a part of another word.
bool starts_program(std::string_view text, std::size_t at) {
    const char lead = letter_at(text, at - 1);
    return lead == '/' ? ends_with_listed(before(text, at, 4), "bin/|./")
                       : !is_alnum(lead) && lead != '_' && lead != '.';
}

/// What else is written like `-pVALUE` or follows such a flag: find's tests, and Docker's ports.
bool is_other_option(std::string_view value) {
    static constexpr Alphabet kPorts = kDigits.with(":.");
    constexpr std::size_t kShortestToken = 20;
    const bool is_token = value.size() >= kShortestToken && looks_random(value);
    return (value.starts_with('-') && !is_token) || is_listed(value, "rint|rint0|rintf|rune|erm|ath") ||
           (kPorts.spells(value) && contains(value, ":"));
}

/// Where the user's name ends and where the password starts, or nothing if there is no password.
std::optional<Extent> find_separator(const View& view, Argument argument, Extent value) {
    const char separator = argument == Argument::AfterColon ? ':' : argument == Argument::AfterComma ? ',' : '%';
    for (std::size_t at = value.begin; at < value.end; ++at) {
        if (view.text()[at] == separator) {
            return Extent{at, at + 1};
        }
        // In user%40abc the view reads %40 as one character, and that is the start of the password.
        if (separator == '%' && view.width_of(at) == 3) {
            return Extent{at, at};
        }
    }
    return std::nullopt;
}

bool take_argument(Scan& scan, Argument argument, std::string_view flag, Extent value) {
    const std::string_view text = scan.text();
    value.begin = kQuotes.skip(text, value.begin + (letter_at(text, value.begin) == '=' ? 1 : 0), 1);
    const std::string_view word = slice(text, value.begin, value.end);
    if (argument == Argument::Cookies) {
        return scan_named_value(scan, {flag, Hint::Cookies, "cookie"}, value.begin, value.end, Form::Setting);
    }
    if (argument != Argument::Joined && argument != Argument::Whole) {
        const auto separator = find_separator(scan.view, argument, value);
        if (!separator) {
            return false;
        }
        if (separator->end + 1 >= value.end) {
            return scan.offer({flag, Hint::Weak, "token"}, value.begin, separator->begin, Form::Setting);
        }
        value.begin = separator->end;
    }
    return !is_other_option(word) &&
           scan.offer({flag, Hint::Certain, "password"}, value.begin, value.end, Form::Setting);
}

/// The start of the word that is one of the command's flags, or nothing. All of `-sSLu` counts as `-u`.
std::string_view flag_in(std::string_view word, const CommandFlag& command) {
    std::string_view flag;
    const bool may_be_cluster = command.argument == Argument::AfterColon && word.size() > 1 && word[0] == '-' &&
                                kLetters.spells(word.substr(1));
    any_listed(command.flags, [&](std::string_view listed) {
        const bool is_short = listed.size() == 2;
        if (word.starts_with(listed) &&
            (word == listed || is_short || listed.ends_with(':') || word[listed.size()] == '=')) {
            flag = word.substr(0, listed.size());
        } else if (may_be_cluster && is_short && word.back() == listed.back()) {
            flag = word;
        }
        return !flag.empty();
    });
    return flag;
}

std::size_t scan_words(Scan& scan, const CommandFlag& command, Extent place);

/// In `docker exec mysql sh -c 'mysql -p...'` the program is a quoted word of what was taken for itself.
void scan_quoted_command(Scan& scan, const CommandFlag& command, Extent word) {
    const std::string_view text = scan.text().substr(0, word.end);
    if (!kQuotes.has(letter_at(text, word.begin - 1)) || !contains(slice(text, word.begin), " -")) {
        return;
    }
    any_listed(command.programs, [&](std::string_view program) {
        for (std::size_t at = text.find(program, word.begin); at != kNowhere;) {
            at = text.find(program, std::max(at + 1, scan_words(scan, command, {at, word.end})));
        }
        return false;
    });
}

/// `place` starts at the program's name. Returns where reading stopped.
std::size_t scan_words(Scan& scan, const CommandFlag& command, Extent place) {
    const std::string_view text = scan.text();
    const std::size_t name_end = kBase64Url.skip(text, place.begin, kMaxCommandLength);
    const std::size_t after = kQuotes.skip(text, name_end + (slice(text, name_end).starts_with(".exe") ? 4 : 0), 1);
    if (!starts_program(text, place.begin) || !(kSpaces.has(letter_at(text, after)) || letter_at(text, after) == ',')) {
        return name_end;
    }
    const std::string_view subcommand = command.subcommand;
    bool is_armed = subcommand.empty();
    CommandWords words(scan.view, {after, place.end});
    while (const auto extent = words.next()) {
        const std::string_view word = slice(text, extent->begin, extent->end);
        const std::string_view flag = is_armed ? flag_in(word, command) : "";
        is_armed = is_armed || word == subcommand;
        if (flag.empty() || (word == flag && command.argument == Argument::Joined)) {
            scan_quoted_command(scan, command, {extent->begin, std::min(extent->end, place.end)});
            continue;
        }
        const auto value = word == flag ? words.next() : Extent{extent->begin + flag.size(), extent->end};
        const bool found = value && take_argument(scan, command.argument, flag, *value);
        // What follows sshpass's own flag is another program, in which -p is a port.
        if (text.substr(place.begin).starts_with("sshpass") || (found && command.argument == Argument::Joined)) {
            break;
        }
    }
    return words.position();
}

}  // namespace

std::size_t scan_command(Scan& scan, std::size_t at, std::size_t row) {
    return scan_words(scan, kCommands[row], {at, scan.text().size()});
}

}  // namespace aftertrace::redact

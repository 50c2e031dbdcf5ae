#include "redact/commands.h"

#include "redact/alphabet.h"
#include "redact/scan.h"
#include "redact/values.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kLongestCommand = 2048;
constexpr Alphabet kWordEnds = kSpaces.with("\"'`;|&");

/// The words of one command, written for a shell, as a list in a program, or as a process's arguments.
class Words {
public:
    Words(const View& view, std::size_t at)
        : view_(view), text_(view.text().substr(0, at + kLongestCommand)), at_(at) {}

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
        at_ = kSeparators.skip(text_, at_);
        while (continues_line()) {
            at_ = skip_to_next_word(text_, text_[at_] == '\\' ? at_ + 1 : at_);
        }
    }

    /// Inside a JSON string, the backslash is taken as part of the escaped newline after it.
    bool continues_line() const {
        const char letter = letter_at(text_, at_);
        return letter == '\\' ? kLineEnds.has(letter_at(text_, at_ + 1)) : letter == '\n' && view_.width_of(at_) == 4;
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
    return value.starts_with('-') || is_listed(value, "rint|rint0|rintf|rune|erm|ath") ||
           (kPorts.spells(value) && contains(value, ":"));
}

bool take_argument(Scan& scan, Argument argument, std::string_view flag, Extent value) {
    const std::string_view text = scan.text();
    value.begin = kQuotes.skip(text, value.begin + (letter_at(text, value.begin) == '=' ? 1 : 0), 1);
    const std::string_view word = slice(text, value.begin, value.end);
    if (argument == Argument::Cookies) {
        return scan_named_value(scan, {flag, Hint::Cookies, "cookie"}, value.begin, value.end, Form::Setting);
    }
    if (argument == Argument::AfterColon || argument == Argument::AfterPercent) {
        const std::size_t split = word.find(argument == Argument::AfterColon ? ':' : '%');
        if (split == kNowhere) {
            return false;
        }
        if (split + 2 >= word.size()) {
            return scan.offer({flag, Hint::Weak, "token"}, value.begin, value.begin + split, Form::Setting);
        }
        value.begin += split + 1;
    }
    return !is_other_option(word) &&
           scan.offer({flag, Hint::Certain, "password"}, value.begin, value.end, Form::Setting);
}

}  // namespace

std::size_t scan_command(Scan& scan, std::size_t at, std::size_t row) {
    const CommandFlag& command = kCommands[row];
    const std::string_view text = scan.text();
    const std::size_t name_end = kBase64Url.skip(text, at, kLongestCommand);
    const std::size_t after = kQuotes.skip(text, name_end + (slice(text, name_end).starts_with(".exe") ? 4 : 0), 1);
    if (!starts_program(text, at) || !(kSpaces.has(letter_at(text, after)) || letter_at(text, after) == ',')) {
        return name_end;
    }
    const std::string_view subcommand = command.subcommand;
    bool is_armed = subcommand.empty();
    Words words(scan.view, after);
    while (const auto extent = words.next()) {
        const std::string_view word = slice(text, extent->begin, extent->end);
        std::string_view flag;
        const bool is_flag =
            is_armed && any_listed(command.flags, [&](std::string_view listed) {
                flag = word.substr(0, listed.size());
                return flag == listed && (word == listed || listed.size() == 2 || word[listed.size()] == '=');
            });
        is_armed = is_armed || word == subcommand;
        if (!is_flag || (word == flag && command.argument == Argument::Joined)) {
            continue;
        }
        const auto value = word == flag ? words.next() : Extent{extent->begin + flag.size(), extent->end};
        const bool found = value && take_argument(scan, command.argument, flag, *value);
        // What follows sshpass's own flag is another program, in which -p is a port.
        if (text.substr(at).starts_with("sshpass") || (found && command.argument == Argument::Joined)) {
            break;
        }
    }
    return words.position();
}

}  // namespace aftertrace::redact

#include "redact/values.h"

#include "redact/alphabet.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kMaxReportedNameLength = 40;
constexpr std::size_t kMaxGapToValue = 160;

/// The quote that was taken to open a literal may have closed one: "password: " + name + "!".
bool is_between_literals(std::string_view inside) {
    static constexpr Alphabet kAfterLiteral(" ,;)]}+.%:\n\r\t");
    constexpr std::size_t kStartLength = 64;
    const std::string_view start = inside.substr(0, kStartLength);
    return kAfterLiteral.has(letter_at(start, 0)) &&
           (start.size() < kAnchorLength || kSpaces.occurs_in(start) || !looks_random(start));
}

/// Whether a shell would go on at `at` with a command or a file's name, which a marker must not swallow.
bool continues_command(std::string_view text, std::size_t at) {
    static constexpr Alphabet kCommandName = kLower.with("/.-_~>&0123456789");
    const std::size_t end = kCommandName.skip(text, at, kMaxGapToValue);
    const std::string_view word = slice(text, at, end);
    const bool has_arguments = letter_at(text, end) == ' ';
    const bool is_last = end == text.size() || kLineEnds.has(text[end]) || text[end] == ';';
    return word.size() >= 2 && (has_arguments || is_last) &&
           (reads_as_words(word) || (has_arguments && kLower.spells(word)));
}

/// Whether the ';', '&' or ',' at `at` starts another setting or command. Otherwise it is part of a password.
bool is_separator(std::string_view text, std::size_t at) {
    static constexpr Alphabet kSettingName = kDottedName.with(" ");
    const char next = letter_at(text, at + 1);
    const std::size_t name_end = kSettingName.skip(text, at + 1, kMaxReportedNameLength);
    const std::string_view name = slice(text, at + 1, name_end);
    const char after = letter_at(text, name_end);
    return (next == text[at] && next == '&') || next == ' ' || name == "amp" ||
           (text[at] != ',' && continues_command(text, at + 1)) ||
           (!name.empty() && (after == '=' || (after == ':' && text[at] == ',')) && !looks_random(name));
}

std::size_t without_trailing_punctuation(std::string_view text, std::size_t begin, std::size_t end) {
    constexpr std::string_view kClosers = ")]}>";
    constexpr std::string_view kOpeners = "([{<";
    static constexpr Alphabet kPunctuation(".,;:\\&|");
    constexpr int kMaxTrimmed = 8;
    for (int trimmed = 0; end > begin && trimmed < kMaxTrimmed; ++trimmed, --end) {
        const std::size_t bracket = kClosers.find(text[end - 1]);
        const bool is_unopened = bracket != kNowhere && slice(text, begin, end).find(kOpeners[bracket]) == kNowhere;
        if (!is_unopened && !kPunctuation.has(text[end - 1])) {
            break;
        }
    }
    return end;
}

bool ends_bare_value(std::string_view text, std::size_t at) {
    switch (text[at]) {
        case ';':
        case '&':
        case ',':
            return is_separator(text, at);
        case '<':
            return starts_with_listed(text.substr(at), "</|<br");
        case '|':
            return letter_at(text, at + 1) == '|' || continues_command(text, at + 1);
        case '>':
            return continues_command(text, at + 1);
        default:
            return true;
    }
}

/// Skips "path:12:", "12-", the number of `cat -n` or of the Read tool, or a diff's sign.
std::size_t skip_line_prefix(std::string_view text, std::size_t line) {
    static constexpr Alphabet kPath = kDottedName.with("/");
    constexpr std::string_view kArrow = "\xe2\x86\x92";
    const std::size_t path_end = kPath.skip(text, line, kMaxGapToValue);
    const bool has_path = letter_at(text, path_end) == ':' && is_digit(letter_at(text, path_end + 1));
    const std::size_t number = has_path ? path_end + 1 : line;
    const std::size_t end = kDigits.skip(text, number, kMaxReportedNameLength);
    const std::string_view rest = slice(text, end);
    if (end > number && rest.starts_with(kArrow)) {
        return end + kArrow.size();
    }
    if (end > number) {
        return starts_with_listed(rest, ":|\t|- ") ? end + 1 : line;
    }
    return starts_with_listed(rest, "+|- |-<|-\t") ? line + 1 : line;
}

}  // namespace

std::optional<Extent> quoted_value(const View& view, std::size_t at) {
    static constexpr Alphabet kPrefixes("bruLNE@#$f");
    static constexpr Alphabet kStops = kLineEnds.with("\"'`");
    const std::string_view text = view.text();
    const std::size_t open = kPrefixes.skip(text, at, 2);
    const char quote = letter_at(text, open);
    if (!kQuotes.has(quote)) {
        return std::nullopt;
    }
    const bool is_triple = letter_at(text, open + 1) == quote && letter_at(text, open + 2) == quote;
    const std::size_t begin = open + (is_triple ? 3 : 1);
    const std::size_t depth = view.width_of(open);
    const std::string_view reach = text.substr(0, begin + kMaxLiteralLength);
    for (std::size_t end = kStops.find(reach, begin); end < reach.size(); end = kStops.find(reach, end + 1)) {
        const std::size_t width = view.width_of(end);
        // What is escaped more deeply than the opening quote lies inside the literal. \\" is a backslash and a quote.
        if ((width > depth && !(depth == 1 && width == 3)) || (text[end] != quote && kQuotes.has(text[end]))) {
            continue;
        }
        const bool is_literal = text[end] == quote && !is_between_literals(slice(text, begin, end));
        return is_literal ? std::optional(Extent{begin, end}) : std::nullopt;
    }
    return std::nullopt;
}

Extent bare_value(std::string_view text, std::size_t at, std::size_t most) {
    static constexpr Alphabet kStops = kSpaces.with("\"'`;&,<>|\xe2");
    const std::string_view reach = text.substr(0, at + std::min(most, text.size()));
    std::size_t end = kStops.find(reach, at);
    while (end < reach.size() && !ends_bare_value(text, end)) {
        end = kStops.find(reach, end + 1);
    }
    return {at, without_trailing_punctuation(text, at, end)};
}

bool ends_line(std::string_view text, std::size_t at) {
    const std::size_t next = kBlanks.skip(text, at, kMaxGapToValue);
    return next >= text.size() || kLineEnds.has(text[next]) || (next > at && text[next] == '#') ||
           (next == at && kQuotes.has(text[next]));
}

std::size_t skip_to_next_word(std::string_view text, std::size_t at) {
    at = kBlanks.skip(text, at, kMaxGapToValue);
    if (!kLineEnds.has(letter_at(text, at))) {
        return at;
    }
    return kBlanks.skip(text, skip_line_prefix(text, kSpaces.skip(text, at, kMaxGapToValue)), kMaxGapToValue);
}

std::size_t skip_line_continuations(const View& view, std::size_t at) {
    const std::string_view text = view.text();
    for (;;) {
        if (letter_at(text, at) == '\\' && kLineEnds.has(letter_at(text, at + 1))) {
            ++at;
        } else if (letter_at(text, at) != '\n' || view.width_of(at) != std::string_view(R"(\\\n)").size()) {
            // Inside a JSON string, the backslash was taken as part of the escaped newline after it.
            return at;
        }
        at = skip_to_next_word(text, at);
    }
}

Arguments read_arguments(const View& view, std::size_t open) {
    static constexpr Alphabet kStops = kQuotes.with(",()[]{}");
    constexpr std::size_t kMaxListLength = 2048;
    const std::string_view text = view.text().substr(0, open + kMaxListLength);
    Arguments arguments;
    std::size_t begin = skip_to_next_word(text, open + 1);
    std::size_t depth = 0;
    for (std::size_t at = kStops.find(text, begin); at < text.size(); at = kStops.find(text, at + 1)) {
        if (kQuotes.has(text[at])) {
            at = quoted_value(view, at).value_or(Extent{at, at}).end;
        } else if (contains("([{", text.substr(at, 1))) {
            ++depth;
        } else if (depth > 0) {
            depth -= text[at] == ',' ? 0U : 1U;
        } else {
            arguments.places.push_back({begin, at});
            if (text[at] != ',') {
                arguments.end = at + 1;
                return arguments;
            }
            begin = skip_to_next_word(text, at + 1);
        }
    }
    return {{}, text.size()};
}

}  // namespace aftertrace::redact

// Values that are assigned to a name that gives them away, in any language that has names and values.

#include "redact/assignment.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kMaxNameLength = Assignment::kMaxNameLength;

/// "API key" and "cache key" are names of two words.
std::size_t with_previous_word(std::string_view text, Extent name) {
    const std::string word = to_lower(slice(text, name.begin, name.end));
    if (!is_listed(word, "key|token|secret|phrase|signature") || letter_at(text, name.begin - 1) != ' ') {
        return name.begin;
    }
    const std::size_t previous = kLetters.skip_back(text, name.begin - 1, kMaxNameLength);
    const Hint hint = classify_name(slice(text, previous, name.end)).hint;
    return previous + 1 < name.begin && (hint == Hint::Certain || hint == Hint::None) ? previous : name.begin;
}

/// Most keywords are in prose or in code that assigns nothing. This rules them out before the name is classified.
bool may_have_value(std::string_view text, std::size_t end) {
    static constexpr Alphabet kNothingFollows(");/");
    const char next = letter_at(text, end);
    return next != '\0' && !kNothingFollows.has(next) && !(next == ',' && letter_at(text, end + 1) == ' ') &&
           !(next == '(' && !kQuotes.occurs_in(slice(text, end, end + 4)) &&
             !before(text, end, kMaxNameLength).ends_with("assword"));
}

/// Leaves out a flag's dashes, and the D of Java's -Dname=value.
std::size_t start_of_name(std::string_view text, Extent place) {
    static constexpr Alphabet kDashes("-");
    const bool is_property = slice(text, place.begin).starts_with("-D") && kLower.has(letter_at(text, place.begin + 2));
    return is_property ? place.begin + 2 : kDashes.skip(text, place.begin);
}

}  // namespace

std::size_t scan_assignment(Scan& scan, std::size_t at, std::size_t /*row*/) {
    const std::string_view text = scan.text();
    const Extent place{kDottedName.skip_back(text, at, kMaxNameLength), kDottedName.skip(text, at, kMaxNameLength)};
    if (!may_have_value(text, place.end) || text[place.end - 1] == '.') {
        return place.end;
    }
    const std::size_t begin = with_previous_word(text, {start_of_name(text, place), place.end});
    const Name name = classify_name(slice(text, begin, place.end));
    const bool is_in_blob = name.text.size() > kAnchorLength && kAlnum.spells(name.text) && looks_random(name.text);
    if (name.hint == Hint::None || is_in_blob) {
        return place.end;
    }
    if (Assignment(scan, name, place).take()) {
        return scan.matches.back().end;
    }
    scan_column(scan, name, place.end);
    return place.end;
}

bool Assignment::take() {
    static constexpr Alphabet kClosers = kQuotes.with("]*");
    const std::size_t after = kClosers.skip(text_, place_.end, 3);
    if (letter(place_.end) == '(') {
        return take_argument(place_.end + 1) || take_later_literal();
    }
    return (lead_ == '<' && take_element()) || take_operator(skip_blanks(skip_declarator(after))) ||
           take_encoded_member() || take_paired_value(after) || take_form_field(after) || take_next_argument(after) ||
           take_next_word(after) || take_typed_text() || take_after_phrase() || take_later_literal();
}

/// One dash at the start of a line belongs to a diff or a list.
bool Assignment::is_flag() const {
    return letter(place_.begin) == '-' && (letter(place_.begin + 1) == '-' || (lead_ != '\n' && lead_ != '\0'));
}

bool Assignment::is_member() const {
    return starts_with_listed(name_.text, "self.|this.|cls.|.") || lead_ == '>' || lead_ == '$' ||
           ends_with_listed(text_before(), "if |not |and |or |case |param |in |let |const |var ");
}

/// The brackets of `password[32] =` and `Secret Key [None]:`, the number of `Unseal Key 1:`, or the type in Go's
/// `password string =`.
std::size_t Assignment::skip_declarator(std::size_t at) const {
    const std::size_t next = skip_blanks(at);
    if (letter(next) == '[') {
        const std::size_t close = kIdentifier.skip(text_, next + 1, kMaxNameLength);
        return letter(close) == ']' ? close + 1 : at;
    }
    if (is_digit(letter(next)) && rest(next + 1).starts_with(": ")) {
        return next + 1;
    }
    for (const std::string_view type : {"string", "as string"}) {
        if (next > at && starts_with_any_case(rest(next), type)) {
            return next + type.size();
        }
    }
    return at;
}

/// Blanks, the end of Markdown's bold text, a YAML tag, or the type that PHP's var_dump prints.
std::size_t Assignment::skip_decoration(std::size_t at) const {
    at = skip_blanks(rest(at).starts_with("** ") ? at + 2 : at);
    const bool has_type = starts_with_listed(rest(at), "!!str |!!binary |!unsafe ") ||
                          (rest(at).starts_with("string(") && is_digit(letter(at + std::size("string"))));
    return has_type ? skip_blanks(kSpaces.find(text_, at, kMaxNameLength)) : at;
}

bool Assignment::take_quoted(std::size_t at, Form form) {
    const auto value = quoted_value(scan_.view, at);
    if (!value) {
        return false;
    }
    const bool is_template =
        contains_listed(slice(text_, at, value->begin), "f|$") && contains(slice(text_, value->begin, value->end), "{");
    return !is_template && scan_named_value(scan_, name_, value->begin, value->end, form);
}

bool Assignment::take_bare(std::size_t at, Form form) {
    const Extent value = bare_value(text_, at, kEnoughToJudge);
    if (form == Form::WholeLine && !ends_line(text_, value.end)) {
        form = Form::Expression;
    }
    if (!scan_named_value(scan_, name_, value.begin, value.end, form)) {
        return false;
    }
    Match& match = scan_.matches.back();
    if (match.end == value.end && value.end + kAnchorLength > at + kEnoughToJudge) {
        match.end = bare_value(text_, at, kNowhere).end;
    }
    return true;
}

bool Assignment::take_value(std::size_t at, Form if_quoted, Form if_bare) {
    if (quoted_value(scan_.view, at)) {
        return take_literals(at, "->", if_quoted);  // Terraform shows a change as "old" -> "new"
    }
    // A quote that never closes: the text was cut short.
    return kQuotes.has(letter(at)) ? take_bare(at + 1, Form::Nearby) : take_bare(at, if_bare);
}

/// One argument of a process is the whole value, whatever it holds.
bool Assignment::take_item(std::size_t at) {
    return scan_named_value(scan_, name_, at, kLineEnds.find(text_, at), Form::Setting);
}

/// Literals with the separator between them, as far as the first that is no secret.
bool Assignment::take_literals(std::size_t at, std::string_view separator, Form form) {
    bool found = false;
    while (take_quoted(at, form)) {
        found = true;
        at = skip_blanks(scan_.matches.back().end + 1);
        if (!rest(at).starts_with(separator)) {
            break;
        }
        at = skip_to_next_word(text_, at + separator.size());
    }
    return found;
}

bool Assignment::take_operator(std::size_t at) {
    if (rest(at).starts_with("||")) {
        return take_quoted(skip_blanks(at + (letter(at + 2) == '=' ? 3 : 2)), Form::Quoted);
    }
    std::string_view symbol = listed_prefix(rest(at), "===|!==|==|!=|:=|=>|?=|+=|<-|??|::|:-|=|:|or ");
    const bool is_in_arn = lead_ == ':' && name_.text == "secret" && contains(text_before(), "arn:");
    // The next attribute of a tag: v-model="password" :label="…"
    const bool is_attribute = symbol == ":" && kQuotes.has(lead_) && letter(at - 1) == ' ' && is_alpha(letter(at + 1));
    if (is_attribute || symbol.empty() || symbol == "::" || rest(at).starts_with("://") || is_in_arn) {
        return false;
    }
    if (lead_ == '{' && letter(place_.begin - 2) == '$') {
        // A default: the shell's ${NAME:-value}, or Spring's ${dotted.name:value}.
        const bool is_default = is_listed(symbol, ":-|:=") || (symbol == ":" && contains(name_.text, "."));
        return is_default && take_value(at + symbol.size(), Form::Quoted, Form::Setting);
    }
    symbol = symbol == ":-" ? ":" : symbol;
    if (symbol == "or ") {
        return letter(at - 2) != '`' && take_quoted(at + symbol.size(), Form::Expression);
    }
    const std::size_t value = skip_decoration(at + symbol.size());
    if (is_listed(symbol, "===|!==|==|!=")) {
        return take_quoted(value, name_.kind == "password" ? Form::Quoted : Form::Nearby);
    }
    if (symbol == "=" && value == place_.end + 1) {
        return take_tight(value);
    }
    if (symbol == "=" && at == place_.end && is_constant() && !kQuotes.has(letter(value))) {
        return take_bare(value, Form::Nearby);
    }
    return take_value(value, Form::Quoted, is_member() ? Form::Expression : Form::WholeLine) ||
           (symbol == ":" && take_after_type(value)) || take_wrapped(value) || take_next_line(value);
}

/// name=value: a setting, or a keyword argument.
bool Assignment::take_tight(std::size_t at) {
    const bool is_setting = is_constant() || is_flag() || lead_ == '?' || lead_ == '&' || lead_ == ';';
    if (letter(at) == '`' && is_setting) {
        return false;  // a command's output
    }
    if (lead_ == kItemBreak && !kQuotes.has(letter(at))) {
        return take_item(at);
    }
    if (is_setting && !ends_with_listed(slice(text_, at, kDottedName.skip(text_, at, kMaxNameLength) + 1), "(|[")) {
        return take_value(at, is_constant() ? Form::Quoted : Form::Setting, Form::Setting);
    }
    const Extent value = bare_value(text_, at, kEnoughToJudge);
    const bool is_in_settings = name_.hint == Hint::Certain && lead_ == ' ' && letter(value.end) == ' ' &&
                                letter(place_.begin - 2) != ',' && kLower.spells(slice(text_, at, value.end));
    return take_value(at, Form::Quoted, is_in_settings ? Form::Setting : Form::WholeLine) || take_wrapped(at);
}

/// name: Optional[str] = "value"
bool Assignment::take_after_type(std::size_t at) {
    static constexpr Alphabet kType = kIdentifier.with("[]<>&'|?.: ");
    const std::size_t end = kType.skip(text_, at, kMaxNameLength);
    return end > at && letter(end) == '=' && take_quoted(skip_blanks(end + 1), Form::Quoted);
}

/// name = SecretStr("value"), name = ["value", "value"]
bool Assignment::take_wrapped(std::size_t at) {
    static constexpr Alphabet kCallee = kIdentifier.with(".:[]!");
    at += rest(at).starts_with("new ") ? 4U : 0U;
    const std::size_t open = letter(at) == '[' && letter(at + 1) != ']' ? at : kCallee.skip(text_, at, kMaxNameLength);
    return (letter(open) == '(' || letter(open) == '[') &&
           take_literals(skip_to_next_word(text_, open + 1), ",", open == at ? Form::Expression : Form::Nearby);
}

/// A YAML block scalar or list, or a literal that a formatter moved to the next line.
bool Assignment::take_next_line(std::size_t at) {
    static constexpr Alphabet kContinuation("|>-+\\");
    const bool is_block = letter(at) == '|' || letter(at) == '>';
    bool found = false;
    for (std::size_t end = skip_blanks(kContinuation.skip(text_, at, 2)); kLineEnds.has(letter(end));) {
        std::size_t next = skip_to_next_word(text_, end);
        next = skip_decoration(rest(next).starts_with("- ") ? next + 2 : next);
        if (found && before(text_, next, 2) != "- ") {
            break;
        }
        if (const auto literal = quoted_value(scan_.view, next)) {
            if (letter(literal->end + 1) == ':' || !take_quoted(next, Form::Nearby)) {
                break;
            }
        } else if (const Extent value = bare_value(text_, next, kEnoughToJudge);
                   (!ends_line(text_, value.end) && value.end - next != kEnoughToJudge) ||
                   !take_bare(next, is_block ? Form::Quoted : Form::Nearby)) {
            break;
        }
        found = true;
        end = kQuotes.skip(text_, scan_.matches.back().end, 1);
    }
    return found;
}

/// JSON inside HTML or a URL: &quot;name&quot;:&quot;value&quot;
bool Assignment::take_encoded_member() {
    static constexpr Alphabet kGap(" +");
    const std::string_view quote = listed_prefix(rest(place_.end), "&quot;|&#34;|%22");
    if (quote.empty() || letter(place_.end + quote.size()) != ':') {
        return false;
    }
    std::size_t open = place_.end + quote.size() + 1;
    open = rest(open).starts_with("%20") ? open + 3 : kGap.skip(text_, open, 1);
    const std::size_t begin = open + quote.size();
    const std::size_t length = slice(text_, begin, begin + kMaxLiteralLength).find(quote);
    return rest(open).starts_with(quote) && length != kNowhere &&
           scan_named_value(scan_, name_, begin, begin + length, Form::Quoted);
}

}  // namespace aftertrace::redact

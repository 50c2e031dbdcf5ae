// Values that a name beside them gives away, in any language that has names and values.

#include "redact/alphabet.h"
#include "redact/randomness.h"
#include "redact/scan.h"
#include "redact/values.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kLongestName = 64;
constexpr std::size_t kLongestGap = 80;
constexpr std::size_t kEnoughToJudge = 256;

/// Reads what follows one name. Each take_ function tries one syntax and says whether it found a secret.
class Assignment {
public:
    Assignment(Scan& scan, const Name& name, Extent place)
        : scan_(scan), text_(scan.text()), name_(name), place_(place), lead_(letter(place.begin - 1)) {}

    bool take() {
        static constexpr Alphabet kClosers = kQuotes.with("]*");
        const std::size_t after = kClosers.skip(text_, place_.end, 3);
        if (letter(place_.end) == '(') {
            return take_argument(place_.end + 1);
        }
        return (lead_ == '<' && take_element()) || take_operator(skip_blanks(skip_declarator(after))) ||
               take_paired_value(after) || take_next_argument(after) || take_next_word(after);
    }

private:
    char letter(std::size_t at) const { return letter_at(text_, at); }
    std::string_view rest(std::size_t at) const { return slice(text_, at); }
    std::size_t skip_blanks(std::size_t at) const { return kBlanks.skip(text_, at, kLongestGap); }
    /// One dash at the start of a line belongs to a diff or a list.
    bool is_flag() const {
        return letter(place_.begin) == '-' && (letter(place_.begin + 1) == '-' || (lead_ != '\n' && lead_ != '\0'));
    }
    bool is_constant() const { return !kLower.occurs_in(name_.text); }

    /// The brackets of `password[32] =` and `Secret Key [None]:`, or the type in Go's `password string =`.
    std::size_t skip_declarator(std::size_t at) const {
        const std::size_t next = skip_blanks(at);
        if (letter(next) == '[') {
            const std::size_t close = kIdentifier.skip(text_, next + 1, kLongestName);
            return letter(close) == ']' ? close + 1 : at;
        }
        std::size_t end = at;
        any_listed("string|as string", [&](std::string_view type) {
            end = next > at && starts_with_any_case(rest(next), type) ? next + type.size() : end;
            return false;
        });
        return end;
    }

    /// Blanks, the end of Markdown's bold text, or a YAML tag.
    std::size_t skip_decoration(std::size_t at) const {
        at = skip_blanks(rest(at).starts_with("** ") ? at + 2 : at);
        return starts_with_listed(rest(at), "!!str |!!binary |!unsafe ") ? skip_blanks(text_.find(' ', at)) : at;
    }

    bool take_quoted(std::size_t at, Form form) {
        const auto value = quoted_value(scan_.view, at);
        if (!value) {
            return false;
        }
        const bool is_template = contains_listed(slice(text_, at, value->begin), "f|$") &&
                                 contains(slice(text_, value->begin, value->end), "{");
        return !is_template && scan_named_value(scan_, name_, value->begin, value->end, form);
    }

    bool take_bare(std::size_t at, Form form) {
        Extent value = bare_value(text_, at, kEnoughToJudge);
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

    bool take_value(std::size_t at, Form if_quoted, Form if_bare) {
        if (quoted_value(scan_.view, at)) {
            return take_quoted(at, if_quoted);
        }
        // A quote that never closes: the text was cut short.
        return kQuotes.has(letter(at)) ? take_bare(at + 1, Form::Nearby) : take_bare(at, if_bare);
    }

    /// One argument of a process is the whole value, whatever it holds.
    bool take_item(std::size_t at) {
        const std::size_t end = kLineEnds.find(text_, at);
        return scan_named_value(scan_, name_, at, end, Form::Setting);
    }

    bool take_operator(std::size_t at) {
        std::string_view symbol;
        const bool is_operator =
            any_listed("===|!==|==|!=|:=|=>|?=|+=|<-|??|::|:-|=|:|or ",
                       [&](std::string_view listed) { return rest(at).starts_with(symbol = listed); });
        if (rest(at).starts_with("||")) {
            return take_quoted(skip_blanks(at + (letter(at + 2) == '=' ? 3 : 2)), Form::Quoted);
        }
        if (!is_operator || symbol == "::" || (symbol == ":" && rest(at).starts_with("://"))) {
            return false;
        }
        if (lead_ == '{' && letter(place_.begin - 2) == '$') {
            return is_listed(symbol, ":-|:=") && take_value(at + 2, Form::Quoted, Form::Setting);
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

    bool is_member() const {
        return starts_with_listed(name_.text, "self.|this.|cls.|.") || lead_ == '>' || lead_ == '$' ||
               ends_with_listed(before(text_, place_.begin, kLongestGap),
                                "if |not |and |or |case |param |in |let |const |var ");
    }

    /// name=value: a setting, or a keyword argument.
    bool take_tight(std::size_t at) {
        const bool is_setting = is_constant() || is_flag() || lead_ == '?' || lead_ == '&' || lead_ == ';';
        if (letter(at) == '`' && is_setting) {
            return false;  // a command's output
        }
        if (lead_ == kItemBreak && !kQuotes.has(letter(at))) {
            return take_item(at);
        }
        if (is_setting && !ends_with_listed(slice(text_, at, kDottedName.skip(text_, at, kLongestName) + 1), "(|[")) {
            return take_value(at, is_constant() ? Form::Quoted : Form::Setting, Form::Setting);
        }
        const Extent value = bare_value(text_, at, kEnoughToJudge);
        const bool is_in_settings = name_.hint == Hint::Certain && lead_ == ' ' && letter(value.end) == ' ' &&
                                    letter(place_.begin - 2) != ',' && kLower.spells(slice(text_, at, value.end));
        return take_value(at, Form::Quoted, is_in_settings ? Form::Setting : Form::WholeLine) || take_wrapped(at);
    }

    /// name: Optional[str] = "value"
    bool take_after_type(std::size_t at) {
        static constexpr Alphabet kType = kIdentifier.with("[]<>&'|?.: ");
        const std::size_t end = kType.skip(text_, at, kLongestName);
        return end > at && letter(end) == '=' && take_quoted(skip_blanks(end + 1), Form::Quoted);
    }

    /// name = SecretStr("value"), name = ["value"]
    bool take_wrapped(std::size_t at) {
        static constexpr Alphabet kCallee = kIdentifier.with(".:[]!");
        at += rest(at).starts_with("new ") ? 4U : 0U;
        const std::size_t open =
            letter(at) == '[' && letter(at + 1) != ']' ? at : kCallee.skip(text_, at, kLongestName);
        return (letter(open) == '(' || letter(open) == '[') &&
               take_quoted(skip_to_next_word(text_, open + 1), open == at ? Form::Expression : Form::Nearby);
    }

    /// A YAML block scalar, or a literal that a formatter moved to the next line.
    bool take_next_line(std::size_t at) {
        static constexpr Alphabet kContinuation("|>-+\\");
        const std::size_t end = skip_blanks(kContinuation.skip(text_, at, 2));
        if (!kLineEnds.has(letter(end))) {
            return false;
        }
        const std::size_t next = skip_to_next_word(text_, end);
        if (const auto literal = quoted_value(scan_.view, next)) {
            return letter(literal->end + 1) != ':' && take_quoted(next, Form::Nearby);
        }
        const Extent value = bare_value(text_, next, kEnoughToJudge);
        const bool is_block = letter(at) == '|' || letter(at) == '>';
        return (ends_line(text_, value.end) || value.end - next == kEnoughToJudge) &&
               take_bare(next, is_block ? Form::Quoted : Form::Nearby);
    }

    /// setPassword("value")
    bool take_argument(std::size_t at) {
        const std::string_view method = slice(name_.text, name_.text.rfind('.') + 1);
        const bool is_setter = starts_with_listed(to_lower(method), "set|with") || method == "password";
        return take_quoted(skip_blanks(at), is_setter ? Form::Quoted : Form::Nearby);
    }

    bool take_element_text(std::size_t at) {
        static constexpr Alphabet kTextEnds("<]");
        constexpr std::string_view kCharacterData = "<![CDATA[";
        at = kSpaces.skip(text_, at, kLongestGap);
        at += rest(at).starts_with(kCharacterData) ? kCharacterData.size() : 0;
        const std::size_t end = kTextEnds.find(text_, at, kEnoughToJudge * 16);
        return starts_with_listed(rest(end), "</|]]>") &&
               scan_named_value(scan_, name_, at, std::max(at, kSpaces.skip_back(text_, end)), Form::Quoted);
    }

    /// <password>value</password>
    bool take_element() {
        static constexpr Alphabet kTagEnds = kLineEnds.with("<>");
        const std::size_t close = kTagEnds.find(text_, place_.end, kLongestGap * 2);
        return letter(close) == '>' && take_element_text(close + 1);
    }

    /// The name is itself a value, and the secret is under the next key: Kubernetes' env, XML settings, plists.
    bool take_paired_value(std::size_t at) {
        static constexpr Alphabet kPunctuation = kQuotes.with(",{ ");
        if (letter(at) == '>' && kQuotes.has(lead_)) {
            return take_element_text(at + 1);
        }
        if (rest(at).starts_with("</")) {
            at = kLetters.skip(text_, at + 2, kLongestName) + 1;
        }
        at = kQuotes.skip(text_, skip_to_next_word(text_, kPunctuation.skip(text_, at, kLongestGap)), 1);
        if (starts_with_listed(rest(at), "<value>|<string>")) {
            return take_element_text(text_.find('>', at) + 1);
        }
        const std::size_t key_end = kLetters.skip(text_, at, kLongestName);
        const std::size_t symbol = skip_blanks(kQuotes.skip(text_, key_end, 1));
        return is_listed(slice(text_, at, key_end), "value|Value|default|content|ParameterValue|defaultValue") &&
               (letter(symbol) == ':' || letter(symbol) == '=') &&
               take_value(skip_blanks(symbol + 1), Form::Quoted, Form::WholeLine);
    }

    /// define('DB_PASSWORD', 'value'), ["--token", "value"]
    bool take_next_argument(std::size_t at) {
        if (letter(at) != ',' || !kQuotes.has(lead_)) {
            return false;
        }
        const std::size_t value = skip_to_next_word(text_, at + 1);
        const std::string callee = to_lower(before(text_, place_.begin - 1, kLongestName / 4));
        const bool is_setter = ends_with_listed(
            trim(callee), "define(|env(|put(|set(|property(|header(|setdefault(|variable(|environ.get(|.fetch(|.add(");
        return letter(value + 1) != '-' && take_quoted(value, is_setter || is_flag() ? Form::Quoted : Form::Nearby);
    }

    /// Whether the words before the name say that a value follows it, as in a Dockerfile or a .netrc.
    bool is_directive(std::size_t value) const {
        const std::string_view lead = before(text_, place_.begin, kLongestGap);
        if (name_.text == "password") {
            return contains(lead, "login ") && (contains_listed(lead, "machine |default") &&
                                                ends_line(text_, kSpaces.find(text_, value, kEnoughToJudge)));
        }
        return is_listed(name_.text, "requirepass|masterauth") ||
               ends_with_listed(lead, "ENV |setenv |setx |set -x |set -gx |configure set |config set ");
    }

    /// --token value, ENV TOKEN value, "the password is value", a row of a table.
    bool take_next_word(std::size_t at) {
        if (letter(at) == kItemBreak) {
            return letter(at + 1) != '-' &&
                   (is_flag() && !is_switch() ? take_item(at + 1) : take_bare(at + 1, Form::Nearby));
        }
        std::size_t value = skip_blanks(at);
        if (value == at) {
            return false;
        }
        if (is_flag() && !is_switch()) {
            value = letter(value) == '\\' ? skip_to_next_word(text_, value + 1) : value;
            const std::string_view word = slice(text_, value, kSpaces.find(text_, value, kLongestName));
            const bool is_prose =
                is_listed(word,
                          "to|is|or|and|the|for|with|flag|flags|option|options|argument|must|can|was|when|instead") ||
                (kUpper.with("_").spells(word) && reads_as_words(word)) || value > at + 1;
            return !starts_with_listed(word, "-|>|<|2>") && letter(value) != '|' &&
                   take_value(value, Form::Setting, is_prose ? Form::Nearby : Form::Setting);
        }
        if (is_directive(value)) {
            return take_value(value, Form::Quoted, Form::Setting);
        }
        if (starts_with_listed(rest(value), "is |is: |to |was ") || letter(value) == '|') {
            value = skip_blanks(kSpaces.find(text_, value, kLongestName));
            const Form form = name_.kind == "password" && name_.hint == Hint::Certain ? Form::Expression : Form::Nearby;
            return take_value(value, form, form);
        }
        const bool is_macro = ends_with_listed(before(text_, place_.begin, kLongestGap), "#define ");
        return take_value(value, is_macro ? Form::Quoted : Form::Nearby, Form::Nearby);
    }

    /// A flag that takes no secret, though its name ends in one.
    bool is_switch() const {
        return starts_with_listed(name_.text,
                                  "no-|ask-|with-|show-|skip-|use-|prompt-|generate-|reset-|print-|allow-|"
                                  "require-|disable-|enable-|empty-|from-") ||
               (letter(place_.begin + 1) != '-' && contains_listed(name_.text, "_|-")) || name_.text == "secret";
    }

    Scan& scan_;
    std::string_view text_;
    Name name_;
    Extent place_;
    char lead_;  ///< the character before the name
};

/// "API key" and "cache key" are names of two words.
std::size_t with_previous_word(std::string_view text, Extent name) {
    const std::string word = to_lower(slice(text, name.begin, name.end));
    if (!is_listed(word, "key|token|secret|phrase|signature") || letter_at(text, name.begin - 1) != ' ') {
        return name.begin;
    }
    const std::size_t previous = kLetters.skip_back(text, name.begin - 1, kLongestName);
    const Hint hint = classify_name(slice(text, previous, name.end)).hint;
    return previous + 1 < name.begin && (hint == Hint::Certain || hint == Hint::None) ? previous : name.begin;
}

/// Most keywords are in prose or in code that assigns nothing. This rules them out before the name is classified.
bool may_have_value(std::string_view text, std::size_t end) {
    static constexpr Alphabet kNothingFollows(");/");
    const char next = letter_at(text, end);
    return next != '\0' && !kNothingFollows.has(next) && !(next == ',' && letter_at(text, end + 1) == ' ') &&
           !(next == '(' && !kQuotes.occurs_in(slice(text, end, end + 4)));
}

}  // namespace

std::size_t scan_assignment(Scan& scan, std::size_t at, std::size_t /*row*/) {
    static constexpr Alphabet kDashes("-");
    const std::string_view text = scan.text();
    const Extent place{kDottedName.skip_back(text, at, kLongestName), kDottedName.skip(text, at, kLongestName)};
    if (!may_have_value(text, place.end) || text[place.end - 1] == '.') {
        return place.end;
    }
    std::size_t begin = kDashes.skip(text, place.begin);
    begin += slice(text, place.begin).starts_with("-D") && !kDottedName.has(letter_at(text, place.begin - 1)) &&
                     kLower.has(letter_at(text, begin + 1))
                 ? 1U
                 : 0U;
    const Name name = classify_name(slice(text, with_previous_word(text, {begin, place.end}), place.end));
    const bool is_in_blob = name.text.size() > kAnchorLength && kAlnum.spells(name.text) && looks_random(name.text);
    const bool found = name.hint != Hint::None && !is_in_blob && Assignment(scan, name, place).take();
    return found ? scan.matches.back().end : place.end;
}

}  // namespace aftertrace::redact

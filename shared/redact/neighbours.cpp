// Values that only stand near the name that gives them away: in markup, argument lists, flags and prose.

#include "redact/assignment.h"
#include "redact/randomness.h"

namespace aftertrace::redact {

/// setPassword("value")
bool Assignment::take_argument(std::size_t at) {
    const std::string_view method = slice(name_.text, name_.text.rfind('.') + 1);
    const bool is_setter = starts_with_listed(to_lower(method), "set|with") || method == "password";
    return take_quoted(skip_blanks(at), is_setter ? Form::Quoted : Form::Nearby);
}

/// <password>value</password>
bool Assignment::take_element() {
    static constexpr Alphabet kTagEnds = kLineEnds.with("<>");
    const std::size_t close = kTagEnds.find(text_, place_.end, kMaxGap * 2);
    return letter(close) == '>' && take_element_text(close + 1);
}

bool Assignment::take_element_text(std::size_t at) {
    static constexpr Alphabet kTextEnds("<]");
    constexpr std::string_view kCharacterData = "<![CDATA[";
    at = kSpaces.skip(text_, at, kMaxGap);
    at += rest(at).starts_with(kCharacterData) ? kCharacterData.size() : 0;
    const std::size_t end = kTextEnds.find(text_, at, kMaxLiteralLength);
    return starts_with_listed(rest(end), "</|]]>") &&
           scan_named_value(scan_, name_, at, std::max(at, kSpaces.skip_back(text_, end)), Form::Quoted);
}

/// The name is itself a value, and the secret is under a later key: Kubernetes' env, XML settings, plists.
bool Assignment::take_paired_value(std::size_t at) {
    static constexpr Alphabet kPunctuation = kQuotes.with(",{ ");
    constexpr int kMaxKeys = 4;
    if (letter(at) == '>' && kQuotes.has(lead_)) {
        return take_element_text(at + 1);
    }
    // Terraform's outputs: "name": {"sensitive": true, "value": "…"}
    if (kQuotes.has(lead_) && letter(at) == ':' && letter(skip_blanks(at + 1)) == '{') {
        ++at;
    }
    if (rest(at).starts_with("</")) {
        at = kLetters.skip(text_, at + 2, kMaxNameLength) + 1;
    }
    for (int count = 0; count < kMaxKeys; ++count) {
        at = kQuotes.skip(text_, skip_to_next_word(text_, kPunctuation.skip(text_, at, kMaxGap)), 1);
        if (const std::string_view tag = listed_prefix(rest(at), "<value>|<string>"); !tag.empty()) {
            return take_element_text(at + tag.size());
        }
        at += listed_prefix(rest(at), "android:").size();
        const std::string_view key = slice(text_, at, kLetters.skip(text_, at, kMaxNameLength));
        const std::size_t symbol = skip_blanks(kQuotes.skip(text_, at + key.size(), 1));
        if (letter(symbol) != ':' && letter(symbol) != '=') {
            return false;
        }
        const std::size_t value = skip_blanks(symbol + 1);
        if (is_listed(key, "value|Value|default|content|ParameterValue|defaultValue")) {
            return take_value(value, Form::Quoted, Form::WholeLine);
        }
        // Outside a tag, another name starts the next item of a list.
        const bool is_attribute = letter(symbol) == '=' && is_listed(key, "name|id|class");
        if (!is_attribute && !is_listed(key, "type|Type|description|permissions|sensitive|secret")) {
            return false;
        }
        const auto literal = quoted_value(scan_.view, value);
        at = literal ? literal->end : kIdentifier.skip(text_, value, kMaxNameLength);
    }
    return false;
}

/// A part of a multipart form: its name, a blank line, and then its value.
bool Assignment::take_form_field(std::size_t at) {
    static constexpr Alphabet kNewline("\n");
    if (lead_ != '"' || !text_before().ends_with("form-data; name=\"")) {
        return false;
    }
    const std::size_t blank_end = kNewline.find(text_, kNewline.find(text_, at, 2) + 1, kMaxGap);
    return letter(blank_end) == '\n' && take_bare(skip_to_next_word(text_, blank_end), Form::WholeLine);
}

/// A browser test: fill('#password', 'value'), getByLabel('Password').fill('value').
bool Assignment::take_typed_text() {
    static constexpr Alphabet kSelectorEnd = kQuotes.with("])");
    const std::size_t end = kSelectorEnd.skip(text_, place_.end, 5);
    if (end == place_.end || name_.hint != Hint::Certain) {
        return false;
    }
    const std::string_view method = listed_prefix(rest(end), ".fill(|.type(|.send_keys(|.sendKeys(|.setValue(");
    if (!method.empty()) {
        return take_quoted(end + method.size(), Form::Quoted);
    }
    return letter(end) == ',' && contains_listed(before(text_, place_.begin, kMaxNameLength / 2), ".fill(|.type(") &&
           take_quoted(skip_blanks(end + 1), Form::Quoted);
}

/// define('DB_PASSWORD', 'value'), ["--token", "value"]
bool Assignment::take_next_argument(std::size_t at) {
    if (letter(at) != ',' || !kQuotes.has(lead_)) {
        return false;
    }
    const std::size_t value = skip_to_next_word(text_, at + 1);
    const std::string callee = to_lower(before(text_, place_.begin - 1, kMaxNameLength / 4));
    const bool is_setter = ends_with_listed(
        trim(callee), "define(|env(|put(|set(|property(|header(|setdefault(|variable(|environ.get(|.fetch(|.add(");
    return letter(value + 1) != '-' && take_quoted(value, is_setter || is_flag() ? Form::Quoted : Form::Nearby);
}

/// A flag that takes no secret, though its name ends in one.
bool Assignment::is_switch() const {
    return starts_with_listed(name_.text,
                              "no-|ask-|with-|show-|skip-|use-|prompt-|generate-|reset-|print-|allow-|"
                              "require-|disable-|enable-|empty-|from-") ||
           (letter(place_.begin + 1) != '-' && contains_listed(name_.text, "_|-")) || name_.text == "secret";
}

/// --token value, unless it reads as a manual's description of the flag.
bool Assignment::take_flag_value(std::size_t at, std::size_t value) {
    value = skip_line_continuations(scan_.view, value);
    const std::string_view word = slice(text_, value, kSpaces.find(text_, value, kMaxNameLength));
    const bool is_prose =
        is_listed(word, "to|is|or|and|the|for|with|flag|flags|option|options|argument|must|can|was|when|instead") ||
        (kUpper.with("_").spells(word) && reads_as_words(word)) || value > at + 1;
    return !starts_with_listed(word, "-|>|<|2>") && letter(value) != '|' &&
           take_value(value, Form::Setting, is_prose ? Form::Nearby : Form::Setting);
}

/// Whether the words before the name say that a value follows it, as in a Dockerfile or a .netrc.
bool Assignment::is_directive(std::size_t value) const {
    const std::string_view lead = text_before();
    if (name_.text == "password") {
        return contains(lead, "login ") && contains_listed(lead, "machine |default") &&
               ends_line(text_, kSpaces.find(text_, value, kEnoughToJudge));
    }
    return is_listed(name_.text, "requirepass|masterauth|rootpw|bindpw") ||
           ends_with_listed(lead, "ENV |setenv |setx |set -x |set -gx |configure set |config set ");
}

/// --token value, ENV TOKEN value, "the password is value", a row of a table.
bool Assignment::take_next_word(std::size_t at) {
    const bool takes_value = is_flag() && !is_switch();
    if (letter(at) == kItemBreak) {
        return letter(at + 1) != '-' && (takes_value ? take_item(at + 1) : take_bare(at + 1, Form::Nearby));
    }
    std::size_t value = skip_blanks(at);
    if (value == at) {
        return false;
    }
    if (takes_value) {
        return take_flag_value(at, value);
    }
    if (is_directive(value)) {
        return take_value(value, Form::Quoted, Form::Setting);
    }
    if (starts_with_listed(rest(value), "is |is: |to |was ") || letter(value) == '|') {
        value = skip_blanks(kSpaces.find(text_, value, kMaxNameLength));
        const Form form = name_.kind == "password" && name_.hint == Hint::Certain ? Form::Expression : Form::Nearby;
        return take_value(value, form, form);
    }
    const bool is_macro = ends_with_listed(text_before(), "#define |(setq |(defvar |(def ");
    return take_value(value, is_macro ? Form::Quoted : Form::Nearby, Form::Nearby);
}

/// What lies between the name and the value is read as the rest of the name, so "token for user: ..." stays.
bool Assignment::take_distant(std::size_t gap_end, Extent value) {
    const std::string_view text = slice(text_, value.begin, value.end);
    if (text.size() < kAnchorLength || !looks_random(text.substr(0, kEnoughToJudge))) {
        return false;
    }
    const Name whole = classify_name(std::string(name_.text).append(slice(text_, place_.end, gap_end)));
    return whole.hint != Hint::None &&
           scan_.offer({name_.text, Hint::Weak, name_.kind}, value.begin, value.end, Form::Nearby);
}

/// "use this token for the deploy: value", "the API key for staging is value"
bool Assignment::take_after_phrase() {
    static constexpr Alphabet kPhrase = kLetters.with(" '()/");
    if (name_.hint < Hint::Likely || !starts_with_listed(rest(place_.end), " |'s ")) {
        return false;
    }
    const std::string_view phrase = slice(text_, place_.end, kPhrase.skip(text_, place_.end, kMaxNameLength) + 2);
    for (const std::string_view link : {"'s ", " is ", ": "}) {
        if (const std::size_t length = phrase.find(link); length != kNowhere) {
            const std::size_t at = place_.end + length + link.size();
            if (take_distant(place_.end + length,
                             quoted_value(scan_.view, at).value_or(bare_value(text_, at, kMaxLiteralLength)))) {
                return true;
            }
        }
    }
    return false;
}

/// A random literal later in the same expression: env::var("TOKEN").unwrap_or("value"), "Bearer " + "value".
bool Assignment::take_later_literal() {
    static constexpr Alphabet kStops = kLineEnds.with("\"'`,;<");
    if (name_.hint < Hint::Likely) {
        return false;
    }
    const std::size_t begin = place_.end + listed_prefix(rest(place_.end), " { get; set; }| { get; }").size();
    const std::string_view reach = text_.substr(0, begin + kMaxNameLength);
    for (std::size_t at = kStops.find(reach, begin); kQuotes.has(letter_at(reach, at));
         at = kStops.find(reach, at + 1)) {
        const auto value = quoted_value(scan_.view, at);
        const bool is_default = before(text_, at, kMaxNameLength).ends_with("default=");
        if (value && take_distant(is_default ? place_.end : at, *value)) {
            return true;
        }
    }
    return false;
}

}  // namespace aftertrace::redact

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text.h"
#include "shell/parser.h"

namespace aftertrace::shell {
namespace {

constexpr std::string_view kUnclosedQuote = "an unclosed quote";
constexpr std::string_view kRedactionMarker = "[REDACTED:";
constexpr std::size_t kMaxSourceLength = 64;
constexpr std::size_t kMaxArithmeticLength = 1024;

constexpr bool is_name_letter(char letter) {
    return is_alnum(letter) || letter == '_';
}

constexpr bool is_ordinary(char letter) {
    return is_name_letter(letter) || letter == '/' || letter == '.' || letter == '-';
}

void add_expansion(Word& word, Expansion::Kind kind, std::string_view source) {
    const std::size_t offset = word.text.size();
    if (kind == Expansion::Kind::Tilde) {
        word.text.append("~").append(source);
    } else {
        word.text.append("${").append(kind == Expansion::Kind::Variable ? source : "...").append("}");
    }
    word.expansions.push_back(
        {kind, offset, word.text.size() - offset, std::string(source.substr(0, kMaxSourceLength)), {}});
}

std::size_t digits_after(char escape) {
    switch (escape) {
        case 'x':
            return 2;
        case 'u':
            return 4;
        default:
            return 3;
    }
}

char escaped_letter(char letter) {
    const std::size_t found = std::string_view("ntr").find(letter);
    return found == kNowhere ? letter : "\n\t\r"[found];
}

/// Decodes the escape of a $'...' string whose backslash has been taken, and returns its length.
std::size_t decode_escape(std::string_view text, std::string& out) {
    const bool hex = text[0] == 'x' || text[0] == 'u';
    const std::string_view digits = text.substr(hex ? 1 : 0, digits_after(text[0]));
    unsigned code = 0;
    const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), code, hex ? 16 : 8);
    if (parsed.ec == std::errc()) {
        out += static_cast<char>(code);
        return static_cast<std::size_t>(parsed.ptr - text.data());
    }
    out += escaped_letter(text[0]);
    return 1;
}

}  // namespace

Word Parser::read_word() {
    Word word;
    if (++words_ > kMaxWords) {
        give_up("too long");
    }
    if (take("<(") || take(">(")) {
        Word dropped;
        read_substitution(dropped);
        word.text = kProcessSubstitution;
    }
    while (!at_end()) {
        if (peek() == '(' && !word.text.empty() && contains("?*+@!=", text_.substr(at_ - 1, 1))) {
            // An array or an extended glob.
            ++at_;
            skip_balanced('(', ')');
            add_expansion(word, Expansion::Kind::Output, "");
        } else if (ends_word(peek())) {
            break;
        } else if (!read_quoting(word)) {
            read_plain(word);
        }
    }
    return word;
}

void Parser::read_plain(Word& word) {
    const char letter = peek();
    std::size_t length = 1;
    if (letter == '~' && peek(1) != '+' && peek(1) != '-' &&
        (word.text.empty() ? !word.quoted : word.text.back() == '=')) {
        while (is_name_letter(peek(length))) {
            ++length;
        }
        add_expansion(word, Expansion::Kind::Tilde, text_.substr(at_ + 1, length - 1));
        at_ += length;
        return;
    }
    // A bracket that opens a name is far more often a web route, such as app/[id]/, than a pattern.
    const bool opens_class = letter == '[' && !word.text.empty() && word.text.back() != '/' && !sees(kRedactionMarker);
    word.glob = word.glob || letter == '*' || letter == '?' || opens_class;
    word.braces = word.braces || letter == '{';
    while (is_ordinary(peek(length))) {
        ++length;
    }
    word.text += text_.substr(at_, length);
    at_ += length;
}

/// False when what comes next is neither quoted nor expanded.
bool Parser::read_quoting(Word& word) {
    const char letter = peek();
    if (letter == '`') {
        read_backquoted(word);
    } else if (letter == '$' && peek(1) != '\'' && peek(1) != '"') {
        read_dollar(word);
    } else if (letter == '\\') {
        if (peek(1) != '\n') {
            word.text += text_.substr(at_ + 1, 1);
            word.quoted = true;
        }
        at_ = std::min(at_ + 2, text_.size());
    } else if (letter == '\'' || letter == '"' || letter == '$') {
        word.quoted = true;
        if (take("'")) {
            read_single_quoted(word);
        } else if (take("$'")) {
            read_escaped_string(word);
        } else if (take("\"") || take("$\"")) {
            read_interpolated(word, '"');
        }
    } else {
        return false;
    }
    return true;
}

void Parser::read_single_quoted(Word& word) {
    const std::size_t end = std::min(text_.find('\'', at_), text_.size());
    word.text += text_.substr(at_, end - at_);
    at_ = end;
    if (!take("'")) {
        give_up(kUnclosedQuote);
    }
}

void Parser::read_escaped_string(Word& word) {
    while (!take("'")) {
        if (at_ + 1 >= text_.size()) {
            give_up(kUnclosedQuote);
            return;
        }
        if (take("\\")) {
            at_ += decode_escape(text_.substr(at_), word.text);
        } else {
            word.text += text_[at_++];
        }
    }
}

/// Double-quoted text, or with no closer a here-document.
void Parser::read_interpolated(Word& word, char closer) {
    while (!at_end()) {
        const char letter = peek();
        if (letter == '$') {
            read_dollar(word);
        } else if (letter == '`') {
            read_backquoted(word);
        } else if (letter == '\\' && peek(1) != '\0' &&
                   (peek(1) == closer || contains("$`\\\n", text_.substr(at_ + 1, 1)))) {
            word.text.append(peek(1) == '\n' ? 0 : 1, peek(1));
            at_ += 2;
        } else if (closer != '\0' && letter == closer) {
            ++at_;
            return;
        } else {
            word.text += text_[at_++];
        }
    }
    if (closer != '\0') {
        give_up(kUnclosedQuote);
    }
}

void Parser::read_dollar(Word& word) {
    ++at_;
    std::size_t length = 0;
    while (is_name_letter(peek(length))) {
        ++length;
    }
    if (!at_end() && contains("0123456789@*#?$!-", text_.substr(at_, 1))) {
        length = 1;
    }
    if (length > 0) {
        add_expansion(word, Expansion::Kind::Variable, text_.substr(at_, length));
        at_ += length;
    } else if (take_arithmetic()) {
        add_expansion(word, Expansion::Kind::Output, "");
    } else if (take("(")) {
        read_substitution(word);
    } else if (take("{")) {
        read_parameter(word);
    } else {
        word.text += '$';
    }
}

void Parser::read_parameter(Word& word) {
    const std::size_t start = at_;
    while (is_name_letter(peek())) {
        ++at_;
    }
    const std::string_view name = text_.substr(start, at_ - start);
    const bool required = sees(":?") || sees("?");
    const bool falls_back = take(":-") || take(":=") || take("-");
    const bool keeps_value = !name.empty() && (sees("}") || required || falls_back);
    Word rest = skip_balanced('\0', '}');
    add_expansion(word, keeps_value ? Expansion::Kind::Variable : Expansion::Kind::Output, keeps_value ? name : "");
    if (keeps_value && falls_back && !rest.text.empty()) {
        word.expansions.back().fallback.push_back(std::move(rest));
    } else if (keeps_value && required) {
        // The shell stops if it is empty, which the rules want to know.
        word.text.insert(word.text.size() - 1, ":?");
        word.expansions.back().length += 2;
    }
}

void Parser::read_substitution(Word& word) {
    const std::size_t start = at_;
    // The enclosing line's here-documents start after that line, not at a newline in here.
    std::vector<AwaitedDocument> outer = std::exchange(awaited_, {});
    ++substitutions_;
    read_subshell({});
    --substitutions_;
    outer.insert(outer.end(), awaited_.begin(), awaited_.end());
    awaited_ = std::move(outer);
    add_expansion(word, Expansion::Kind::Output, text_.substr(start, at_ > start ? at_ - start - 1 : 0));
}

void Parser::read_backquoted(Word& word) {
    std::string inner;
    for (++at_; !take("`"); inner += text_[at_++]) {
        if (at_end()) {
            give_up(kUnclosedQuote);
            return;
        }
        if (sees("\\`") || sees("\\\\") || sees("\\$")) {
            ++at_;
        }
    }
    const std::string closed = inner + "\n)";
    Parser(closed, script_, depth_, words_).read_subshell({});
    add_expansion(word, Expansion::Kind::Output, inner);
}

/// `((` opens a sum only if it is closed by `))`. Otherwise it opens two subshells.
bool Parser::take_arithmetic() {
    if (!sees("((")) {
        return false;
    }
    std::size_t ahead = 2;
    for (std::size_t open = 1; open > 0 && ahead < kMaxArithmeticLength; ++ahead) {
        open += peek(ahead) == '(' ? 1U : 0U;
        open -= peek(ahead) == ')' ? 1U : 0U;
    }
    if (peek(ahead) != ')') {
        return false;
    }
    ++at_;
    skip_balanced('(', ')');
    return true;
}

/// Takes the text up to the closer of a bracket that has been taken, and finds the commands in it.
Word Parser::skip_balanced(char opener, char closer) {
    const Nested nested(*this);
    Word inside;
    if (peek() == '~') {
        read_plain(inside);
    }
    for (std::size_t open = 1; open > 0;) {
        if (at_end()) {
            give_up("an unclosed bracket or block");
            break;
        }
        if (!read_quoting(inside)) {
            open += peek() == opener ? 1U : 0U;
            open -= peek() == closer ? 1U : 0U;
            inside.text.append(open > 0 ? 1 : 0, peek());
            ++at_;
        }
    }
    return inside;
}

}  // namespace aftertrace::shell

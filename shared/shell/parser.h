#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax.h"

namespace aftertrace::shell {

/// What parse() is made of. parser.cpp has the grammar, and parser_words.cpp the quoting.
class Parser {
public:
    Parser(std::string_view text, Script& script, std::size_t depth, std::size_t& words)
        : text_(text), script_(script), depth_(depth), words_(words) {}

    /// Commands up to and including `closer`, or to the end of the text when that is empty.
    void read_list(std::string_view closer, Range piped);

private:
    struct AwaitedDocument {
        std::size_t index = 0;
        Word delimiter;
        bool strips_tabs = false;
    };

    /// Counts one level of nesting while it lives.
    class Nested {
    public:
        explicit Nested(Parser& parser);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { --parser_.depth_; }

    private:
        Parser& parser_;
    };

    /// Where one list stands in its `&&` and `||`.
    struct Chain {
        bool in_branch = false;     ///< the whole list is conditional from here on
        bool continues = false;     ///< an operator awaits its right side
        std::size_t dependent = 0;  ///< the step after its first `&&`; 0 before one
    };

    bool at_end() const { return at_ >= text_.size(); }
    char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    bool sees(std::string_view symbol) const { return !at_end() && text_.substr(at_).starts_with(symbol); }
    bool take(std::string_view symbol);
    bool sees_keyword(std::string_view keyword) const;
    bool take_keyword(std::string_view keyword);
    bool sees_word() const;
    void give_up(std::string_view problem);
    void skip_blanks();
    void skip_lines();

    bool take_closer(std::string_view closer);
    bool take_joint(Chain& chain);
    void read_link(Chain& chain, Range piped);
    void read_branches(std::string_view closer, Range piped);
    void read_pipeline(Range piped);
    void read_command(Range piped);
    bool read_compound(Range piped);
    void read_subshell(Range piped);
    void read_loop(Range piped);
    void read_case(Range piped);
    void read_condition();
    void read_simple(Range piped);
    bool read_redirection(Step& step);
    void read_documents();

    Word read_word();
    void read_plain(Word& word);
    bool read_quoting(Word& word);
    void read_single_quoted(Word& word);
    void read_escaped_string(Word& word);
    void read_interpolated(Word& word, char closer);
    void read_dollar(Word& word);
    void read_parameter(Word& word);
    void read_substitution(Word& word);
    void read_backquoted(Word& word);
    bool take_arithmetic();
    Word skip_balanced(char opener, char closer);

    std::string_view text_;
    std::size_t at_ = 0;
    Script& script_;
    std::size_t depth_;
    std::size_t& words_;
    std::size_t substitutions_ = 0;  ///< how many `$(` are open
    std::vector<AwaitedDocument> awaited_;
    bool conditional_ = false;
    bool tested_ = false;  ///< the last command is one that fails as a matter of course
    bool function_follows_ = false;
};

constexpr bool ends_word(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n' || letter == ';' || letter == '&' || letter == '|' ||
           letter == '(' || letter == ')' || letter == '<' || letter == '>';
}

}  // namespace aftertrace::shell

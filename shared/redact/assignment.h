#pragma once

#include "redact/alphabet.h"
#include "redact/scan.h"
#include "redact/values.h"

namespace aftertrace::redact {

/// Reads what follows one name. Each take_ function tries one syntax and says whether it found a secret.
/// assignments.cpp has the syntaxes with an operator, and neighbours.cpp those without.
class Assignment {
public:
    static constexpr std::size_t kMaxNameLength = 64;
    static constexpr std::size_t kMaxGap = 80;

    Assignment(Scan& scan, const Name& name, Extent place)
        : scan_(scan), text_(scan.text()), name_(name), place_(place), lead_(letter(place.begin - 1)) {}

    bool take();

private:
    char letter(std::size_t at) const { return letter_at(text_, at); }
    std::string_view rest(std::size_t at) const { return slice(text_, at); }
    std::string_view text_before() const { return before(text_, place_.begin, kMaxGap); }
    std::size_t skip_blanks(std::size_t at) const { return kBlanks.skip(text_, at, kMaxGap); }
    bool is_constant() const { return !kLower.occurs_in(name_.text); }
    bool is_flag() const;
    bool is_switch() const;
    bool is_member() const;
    bool is_directive(std::size_t value) const;
    std::size_t skip_declarator(std::size_t at) const;
    std::size_t skip_decoration(std::size_t at) const;

    bool take_quoted(std::size_t at, Form form);
    bool take_bare(std::size_t at, Form form);
    bool take_value(std::size_t at, Form if_quoted, Form if_bare);
    bool take_item(std::size_t at);
    bool take_literals(std::size_t at, std::string_view separator, Form form);

    bool take_operator(std::size_t at);
    bool take_tight(std::size_t at);
    bool take_after_type(std::size_t at);
    bool take_wrapped(std::size_t at);
    bool take_next_line(std::size_t at);
    bool take_encoded_member();

    bool take_argument(std::size_t at);
    bool take_element();
    bool take_element_text(std::size_t at);
    bool take_paired_value(std::size_t at);
    bool take_form_field(std::size_t at);
    bool take_typed_text();
    bool take_next_argument(std::size_t at);
    bool take_flag_value(std::size_t at, std::size_t value);
    bool take_next_word(std::size_t at);
    bool take_distant(std::size_t gap_end, Extent value);
    bool take_after_phrase();
    bool take_later_literal();

    Scan& scan_;
    std::string_view text_;
    Name name_;
    Extent place_;
    char lead_;  ///< the character before the name
};

}  // namespace aftertrace::redact

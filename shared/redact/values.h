#pragma once

#include <optional>

#include "redact/view.h"

// Finds where a value ends. Nothing here decides whether it is a secret.
namespace aftertrace::redact {

struct Extent {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// The inside of the string literal that starts at `at`, with any prefix such as b or r#, and single or triple quotes.
std::optional<Extent> quoted_value(const View& view, std::size_t at);

/// The unquoted value that starts at `at`, without the punctuation that follows it. Reads at most `most` bytes.
Extent bare_value(std::string_view text, std::size_t at, std::size_t most);

/// Whether only blanks, a comment or the close of an enclosing string follow on this line.
bool ends_line(std::string_view text, std::size_t at);

/// Skips white space, and what grep, diff or `cat -n` put at the start of the next line.
std::size_t skip_to_next_word(std::string_view text, std::size_t at);

}  // namespace aftertrace::redact

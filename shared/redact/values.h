#pragma once

#include <optional>
#include <vector>

#include "redact/view.h"

// Finds where a value ends. Nothing here decides whether it is a secret.
namespace aftertrace::redact {

inline constexpr std::size_t kMaxLiteralLength = 8192;
/// A value is judged by this much of its start.
inline constexpr std::size_t kEnoughToJudge = 256;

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

/// Skips each backslash that ends a line, and the start of the line after it.
std::size_t skip_line_continuations(const View& view, std::size_t at);

/// The arguments of a call, or the items of an SQL row.
struct Arguments {
    std::vector<Extent> places;  ///< empty if the bracket does not close soon
    std::size_t end = 0;         ///< just past all that was read
};

/// `open` is where the opening bracket is.
Arguments read_arguments(const View& view, std::size_t open);

}  // namespace aftertrace::redact

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace aftertrace {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

struct CodePoint {
    char32_t value = kReplacementCharacter;
    std::size_t length = 1;
    bool valid = false;
};

/// The first character of a non-empty text. An invalid byte decodes alone, as U+FFFD.
CodePoint decode_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t character);

bool is_valid_utf8(std::string_view text);
/// Replaces each invalid byte with U+FFFD.
std::string repair_utf8(std::string_view text);

/// At most `bytes` from the start or the end, never splitting a character.
std::string_view utf8_head(std::string_view text, std::size_t bytes);
std::string_view utf8_tail(std::string_view text, std::size_t bytes);

/// Characters that take no room: zero-width spaces, direction marks and overrides, soft hyphens, tags.
bool is_invisible(char32_t character);

/// Spells out whatever could drive a terminal or disguise text, as \x1b or \u202e. Keeps newlines and tabs.
std::string terminal_safe(std::string_view text);

/// Terminal-safe, on one line with runs of white space folded, and cut with an ellipsis to `columns`.
std::string one_line(std::string_view text, std::size_t columns);

/// Terminal columns, counting wide characters as two and combining marks as none.
std::size_t display_width(std::string_view text);

}  // namespace aftertrace

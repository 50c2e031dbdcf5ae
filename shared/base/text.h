#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Byte-level helpers. Case means ASCII case.
namespace aftertrace {

/// What a search for something that is not there returns.
inline constexpr std::size_t kNowhere = std::string_view::npos;

constexpr char to_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + ('a' - 'A')) : letter;
}
constexpr bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}
constexpr bool is_alpha(char letter) {
    return to_lower(letter) >= 'a' && to_lower(letter) <= 'z';
}
constexpr bool is_alnum(char letter) {
    return is_digit(letter) || is_alpha(letter);
}
constexpr bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

std::string to_lower(std::string_view text);
std::string_view trim(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);

/// Keeps empty pieces, so n separators give n + 1 pieces.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The whole text must be the number.
std::optional<std::int64_t> parse_integer(std::string_view text);
/// The whole text must be the number, and it must be finite.
std::optional<double> parse_number(std::string_view text);

std::string to_hex(std::span<const std::uint8_t> bytes);
/// False unless `text` is exactly the lower-case hex of that many bytes.
bool from_hex(std::string_view text, std::span<std::uint8_t> bytes);

/// One word for a POSIX shell, quoted only if it must be.
std::string shell_quote(std::string_view word);

/// The choice that `typed` is probably a slip for, or empty.
std::string_view closest_choice(std::string_view typed, std::span<const std::string_view> choices);

}  // namespace aftertrace

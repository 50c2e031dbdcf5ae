#include "base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>

namespace aftertrace {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

/// By a table, since the digits of a hash defeat branch prediction.
int hex_value(char digit) {
    static constexpr auto kValues = [] {
        std::array<std::uint8_t, 256> one_more{};
        for (std::uint8_t value = 0; value < 16; ++value) {
            one_more[static_cast<unsigned char>(kHexDigits[value])] = static_cast<std::uint8_t>(value + 1);
        }
        return one_more;
    }();
    return kValues[static_cast<unsigned char>(digit)] - 1;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t replaced = diagonal + (to_lower(letter) == to_lower(b[column - 1]) ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string to_lower(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        letter = to_lower(letter);
    }
    return lowered;
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

bool contains(std::string_view text, std::string_view part) {
    return part.empty() || (!text.empty() && memmem(text.data(), text.size(), part.data(), part.size()) != nullptr);
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), text) != choices.end();
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        pieces.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    pieces.push_back(text);
    return pieces;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
    std::string joined;
    for (const std::string& piece : pieces) {
        joined.append(&piece == pieces.data() ? "" : separator).append(piece);
    }
    return joined;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string replaced;
    for (auto found = text.find(from); !from.empty() && found != std::string_view::npos; found = text.find(from)) {
        replaced.append(text.substr(0, found)).append(to);
        text.remove_prefix(found + from.size());
    }
    return replaced.append(text);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    return parse_whole<std::int64_t>(text);
}

std::optional<double> parse_number(std::string_view text) {
    const auto number = parse_whole<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string to_hex(std::span<const std::uint8_t> bytes) {
    std::string text(bytes.size() * 2, '\0');
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        text[2 * index] = kHexDigits[bytes[index] / 16U];
        text[2 * index + 1] = kHexDigits[bytes[index] % 16U];
    }
    return text;
}

bool from_hex(std::string_view text, std::span<std::uint8_t> bytes) {
    if (text.size() != bytes.size() * 2) {
        return false;
    }
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        const int high = hex_value(text[2 * index]);
        const int low = hex_value(text[2 * index + 1]);
        if (high < 0 || low < 0) {
            return false;
        }
        bytes[index] = static_cast<std::uint8_t>(high * 16 + low);
    }
    return true;
}

std::string shell_quote(std::string_view word) {
    const auto plain = [](char c) {
        return is_alnum(c) || std::string_view("_-./:=@%+,").find(c) != std::string::npos;
    };
    if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) {
        return std::string(word);
    }
    return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string_view closest_choice(std::string_view typed, std::span<const std::string_view> choices) {
    std::string_view closest;
    std::size_t least = std::max<std::size_t>(typed.size() / 3, 2) + 1;
    for (const std::string_view choice : choices) {
        if (const std::size_t distance = edit_distance(typed, choice); distance < least) {
            least = distance;
            closest = choice;
        }
    }
    return closest;
}

}  // namespace aftertrace

#include "base/unicode.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "base/text.h"

namespace aftertrace {
namespace {

struct Range {
    char32_t first;
    char32_t last;
};

constexpr auto kInvisible = std::to_array<Range>({{0xAD, 0xAD},
                                                  {0x34F, 0x34F},
                                                  {0x61C, 0x61C},
                                                  {0x180E, 0x180E},
                                                  {0x200B, 0x200F},
                                                  {0x2028, 0x202E},
                                                  {0x2060, 0x206F},
                                                  {0xFEFF, 0xFEFF},
                                                  {0xFFF9, 0xFFFB},
                                                  {0xE0000, 0xE007F}});
constexpr auto kCombining = std::to_array<Range>(
    {{0x300, 0x36F}, {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x20D0, 0x20FF}, {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}});
constexpr auto kWide = std::to_array<Range>({{0x1100, 0x115F},
                                             {0x2E80, 0xA4CF},
                                             {0xAC00, 0xD7A3},
                                             {0xF900, 0xFAFF},
                                             {0xFE30, 0xFE6F},
                                             {0xFF00, 0xFF60},
                                             {0xFFE0, 0xFFE6},
                                             {0x1F300, 0x1FAFF},
                                             {0x20000, 0x3FFFD}});

bool is_in(std::span<const Range> ranges, char32_t character) {
    return character >= ranges.front().first && std::any_of(ranges.begin(), ranges.end(), [character](Range range) {
               return range.first <= character && character <= range.last;
           });
}

bool is_continuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::size_t width_of(char32_t character) {
    if (is_in(kCombining, character)) {
        return 0;
    }
    return is_in(kWide, character) ? 2 : 1;
}

/// Returns the columns that it added.
std::size_t append_safely(std::string& text, char32_t character) {
    const bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    if (!control && !is_invisible(character)) {
        append_utf8(text, character);
        return width_of(character);
    }
    const auto number = static_cast<std::uint32_t>(character);
    const std::string spelt = control ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
    text += spelt;
    return spelt.size();
}

}  // namespace

CodePoint decode_utf8(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return {lead, 1, true};
    }
    const auto length = static_cast<std::size_t>(std::countl_one(static_cast<std::uint8_t>(lead)));
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
        return {};
    }
    char32_t value = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if (!is_continuation(byte)) {
            return {};
        }
        value = value << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    const bool overlong = (length == 3 && value < 0x800) || (length == 4 && value < 0x10000);
    if (overlong || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) {
        return {};
    }
    return {value, length, true};
}

void append_utf8(std::string& text, char32_t character) {
    if (character < 0x80) {
        text += static_cast<char>(character);
        return;
    }
    unsigned trailing = 1U + (character >= 0x800 ? 1U : 0U) + (character >= 0x10000 ? 1U : 0U);
    text += static_cast<char>((0xFF80U >> trailing) | (character >> (6 * trailing)));
    while (trailing-- > 0) {
        text += static_cast<char>(0x80U | ((character >> (6 * trailing)) & 0x3FU));
    }
}

bool is_valid_utf8(std::string_view text) {
    while (!text.empty()) {
        const CodePoint next = decode_utf8(text);
        if (!next.valid) {
            return false;
        }
        text.remove_prefix(next.length);
    }
    return true;
}

std::string repair_utf8(std::string_view text) {
    std::string repaired;
    repaired.reserve(text.size());
    while (!text.empty()) {
        const CodePoint next = decode_utf8(text);
        append_utf8(repaired, next.value);
        text.remove_prefix(next.length);
    }
    return repaired;
}

std::string_view utf8_head(std::string_view text, std::size_t bytes) {
    while (bytes > 0 && bytes < text.size() && is_continuation(text[bytes])) {
        --bytes;
    }
    return text.substr(0, bytes);
}

std::string_view utf8_tail(std::string_view text, std::size_t bytes) {
    std::size_t start = text.size() - std::min(bytes, text.size());
    while (start < text.size() && is_continuation(text[start])) {
        ++start;
    }
    return text.substr(start);
}

bool is_invisible(char32_t character) {
    return is_in(kInvisible, character);
}

std::string terminal_safe(std::string_view text) {
    std::string safe;
    safe.reserve(text.size());
    while (!text.empty()) {
        const CodePoint next = decode_utf8(text);
        if (next.value == '\n' || next.value == '\t') {
            safe += text[0];
        } else if (!text.starts_with("\r\n")) {
            append_safely(safe, next.value);
        }
        text.remove_prefix(next.length);
    }
    return safe;
}

std::string one_line(std::string_view text, std::size_t columns) {
    text = trim(text);
    std::string line;
    line.reserve(std::min(text.size(), columns));
    std::size_t width = 0;
    std::size_t length_with_room = 0;  // how much fits beside an ellipsis
    while (!text.empty()) {
        const CodePoint next = decode_utf8(text);
        if (!is_space(text[0])) {
            width += append_safely(line, next.value);
        } else if (!line.ends_with(' ')) {
            width += append_safely(line, ' ');
        }
        text.remove_prefix(next.length);
        // Combining marks add no width, so the length needs a bound of its own.
        if (width > columns || line.size() / 8 > columns) {
            line.resize(length_with_room);
            return line + "…";
        }
        length_with_room = width < columns ? line.size() : length_with_room;
    }
    return line;
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        const CodePoint next = decode_utf8(text);
        width += width_of(next.value);
        text.remove_prefix(next.length);
    }
    return width;
}

}  // namespace aftertrace

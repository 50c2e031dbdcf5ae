#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text.h"
#include "base/word_list.h"

namespace aftertrace::redact {

/// Stands in a View for a marker that the text already held.
inline constexpr char kHeldMarker = '\x01';
/// Parts the items of a list that is scanned as one text, such as a command's arguments.
inline constexpr char kItemBreak = '\x1f';

/// A set of bytes.
class Alphabet {
public:
    constexpr explicit Alphabet(std::string_view letters) { add(letters); }

    constexpr Alphabet with(std::string_view letters) const {
        Alphabet wider = *this;
        wider.add(letters);
        return wider;
    }

    constexpr bool has(char letter) const { return members_[static_cast<unsigned char>(letter)]; }

    /// Where the run of members that starts at `from` ends, looking at no more than `most` bytes.
    constexpr std::size_t skip(std::string_view text, std::size_t from, std::size_t most = kNowhere) const {
        for (; from < text.size() && most > 0 && has(text[from]); --most) {
            ++from;
        }
        return from;
    }

    /// Where the run of members that ends at `from` starts.
    constexpr std::size_t skip_back(std::string_view text, std::size_t from, std::size_t most = kNowhere) const {
        for (; from > 0 && most > 0 && has(text[from - 1]); --most) {
            --from;
        }
        return from;
    }

    /// The first member at or after `from`, or where the search ended.
    constexpr std::size_t find(std::string_view text, std::size_t from, std::size_t most = kNowhere) const {
        for (; from < text.size() && most > 0 && !has(text[from]); --most) {
            ++from;
        }
        return from;
    }

    /// Just after the last member before `from`, or 0.
    constexpr std::size_t find_back(std::string_view text, std::size_t from) const {
        while (from > 0 && !has(text[from - 1])) {
            --from;
        }
        return from;
    }

    constexpr bool spells(std::string_view text) const { return skip(text, 0) == text.size(); }
    constexpr bool occurs_in(std::string_view text) const { return find(text, 0) < text.size(); }

private:
    constexpr void add(std::string_view letters) {
        for (const char letter : letters) {
            members_[static_cast<unsigned char>(letter)] = true;
        }
    }

    std::array<bool, 256> members_{};
};

inline constexpr Alphabet kDigits("0123456789");
inline constexpr Alphabet kLower("abcdefghijklmnopqrstuvwxyz");
inline constexpr Alphabet kUpper("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
inline constexpr Alphabet kLetters = kLower.with("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
inline constexpr Alphabet kAlnum = kLetters.with("0123456789");
inline constexpr Alphabet kHex = kDigits.with("abcdefABCDEF");
inline constexpr Alphabet kIdentifier = kAlnum.with("_");
inline constexpr Alphabet kConstantName = kUpper.with("0123456789_");
inline constexpr Alphabet kBase64 = kAlnum.with("+/=");
inline constexpr Alphabet kBase64Url = kAlnum.with("_-");
inline constexpr Alphabet kDottedName = kAlnum.with("_-.");
inline constexpr Alphabet kQuotes("\"'`");
inline constexpr Alphabet kBlanks(" \t");
inline constexpr Alphabet kLineEnds("\n\r\x1f");
inline constexpr Alphabet kSpaces = kLineEnds.with(" \t");

/// NUL outside the text, so that looking ahead or behind needs no bounds check.
constexpr char letter_at(std::string_view text, std::size_t position) {
    return position < text.size() ? text[position] : '\0';
}

/// Clamped to the text.
constexpr std::string_view slice(std::string_view text, std::size_t begin, std::size_t end = kNowhere) {
    begin = std::min(begin, text.size());
    return text.substr(begin, std::max(begin, end) - begin);
}

/// Up to `length` bytes that end at `end`.
constexpr std::string_view before(std::string_view text, std::size_t end, std::size_t length) {
    return slice(text, end - std::min(end, length), end);
}

/// `lower` must be in lower case.
constexpr bool starts_with_any_case(std::string_view text, std::string_view lower) {
    return text.size() >= lower.size() &&
           std::equal(lower.begin(), lower.end(), text.begin(), [](char a, char b) { return a == to_lower(b); });
}

}  // namespace aftertrace::redact

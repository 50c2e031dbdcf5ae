#include "redact/encodings.h"

#include <array>
#include <cstdint>
#include <utility>

#include "redact/alphabet.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

constexpr Alphabet kEncodedLetters = kAlnum.with("+/-_");
constexpr std::uint8_t kNoDigit = 0xFF;
constexpr unsigned kByteBits = 8;

struct Encoding {
    unsigned bits;  ///< that one character holds
    std::size_t alignments;
    std::array<std::uint8_t, 256> digits;
};

constexpr Encoding make_encoding(unsigned bits, std::size_t alignments, std::string_view one, std::string_view other) {
    Encoding encoding{bits, alignments, {}};
    encoding.digits.fill(kNoDigit);
    for (std::size_t index = 0; index < one.size(); ++index) {
        encoding.digits[static_cast<unsigned char>(one[index])] = static_cast<std::uint8_t>(index);
        encoding.digits[static_cast<unsigned char>(other[index])] = static_cast<std::uint8_t>(index);
    }
    return encoding;
}

constexpr Encoding kBase64Encoding =
    make_encoding(6, 4, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
                  "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");
constexpr Encoding kHexEncoding = make_encoding(4, 2, "0123456789abcdef", "0123456789ABCDEF");

constexpr bool is_text_byte(unsigned byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\r' || byte == '\t';
}

constexpr Alphabet kBetweenDigits = kLineEnds.with("=");

// Nearly every run is an id or a hash, whose bytes are text or not by chance. These two rule such runs out by counting,
// where decoding would take the wrong branch every few bytes.

bool has_enough_digits(std::string_view letters, const Encoding& encoding) {
    // A stretch may start with bits that were left over.
    const std::size_t enough = (kAnchorLength - 1) * kByteBits / encoding.bits;
    std::size_t streak = 0;
    for (std::size_t at = 0; at < letters.size() && streak < enough; ++at) {
        const auto digit =
            static_cast<std::size_t>(encoding.digits[static_cast<unsigned char>(letters[at])] != kNoDigit);
        streak = (streak + digit) * (digit | static_cast<std::size_t>(kBetweenDigits.has(letters[at])));
    }
    return streak >= enough;
}

bool has_enough_text(std::string_view letters, const Encoding& encoding) {
    static constexpr auto kTextBytes = [] {
        std::array<std::uint8_t, 256> table{};
        for (unsigned byte = 0; byte < table.size(); ++byte) {
            table[byte] = is_text_byte(byte) ? 1 : 0;
        }
        return table;
    }();
    unsigned pending = 0;
    unsigned bits = 0;
    std::size_t streak = 0;
    for (std::size_t at = 0; at < letters.size() && streak < kAnchorLength; ++at) {
        if (const std::uint8_t digit = encoding.digits[static_cast<unsigned char>(letters[at])]; digit != kNoDigit) {
            pending = pending << encoding.bits | digit;
            bits += encoding.bits;
        }
        if (bits >= kByteBits) {
            bits -= kByteBits;
            streak = (streak + 1) * kTextBytes[pending >> bits & 0xFFU];
        }
    }
    return streak >= kAnchorLength;
}

/// Reads from `run.begin` on, and keeps each stretch of text that is long enough to hold a secret.
void decode_aligned(std::string_view text, Extent run, const Encoding& encoding, std::vector<Decoded>& found) {
    Decoded stretch;
    const auto close = [&](std::size_t end) {
        if (stretch.text.size() >= kAnchorLength) {
            stretch.starts.push_back(end);
            found.push_back(stretch);
        }
        stretch.text.clear();
        stretch.starts.clear();
    };
    unsigned pending = 0;
    unsigned bits = 0;
    std::size_t start = run.begin;
    for (std::size_t at = run.begin; at < run.end; ++at) {
        const std::uint8_t digit = encoding.digits[static_cast<unsigned char>(text[at])];
        if (digit == kNoDigit) {
            if (!kBetweenDigits.has(text[at])) {
                close(at);
                start = at + 1;
            }
            continue;
        }
        pending = pending << encoding.bits | digit;
        bits += encoding.bits;
        if (bits < kByteBits) {
            continue;
        }
        bits -= kByteBits;
        if (const unsigned byte = pending >> bits & 0xFFU; is_text_byte(byte)) {
            stretch.text += static_cast<char>(byte);
            stretch.starts.push_back(start);
        } else {
            close(at);
        }
        start = bits == 0 ? at + 1 : at;
    }
    close(run.end);
}

bool is_url_escape(std::string_view text, std::size_t at) {
    return text[at] == '%' && kHex.skip(text, at + 1, 2) == at + 3;
}

Decoded decode_url_word(std::string_view text, Extent word) {
    Decoded decoded{.is_url = true};
    const auto digit = [text](std::size_t at) { return kHexEncoding.digits[static_cast<unsigned char>(text[at])]; };
    for (std::size_t at = word.begin; at < word.end;) {
        const bool is_escape = is_url_escape(text, at);
        decoded.starts.push_back(at);
        decoded.text += is_escape ? static_cast<char>(digit(at + 1) * 16 + digit(at + 2)) : text[at];
        at += is_escape ? 3 : 1;
    }
    decoded.starts.push_back(word.end);
    return decoded;
}

}  // namespace

Extent encoded_run(std::string_view text, std::size_t at, std::size_t from) {
    static constexpr Alphabet kPadding("=");
    constexpr std::size_t kShortestWrappedLine = 60;
    Extent run{kEncodedLetters.skip_back(text, at, at - from), at};
    for (std::size_t line = run.begin;;) {
        run.end = kEncodedLetters.skip(text, line);
        const std::size_t length = run.end - line;
        line = kLineEnds.skip(text, run.end, 2);
        if (length < kShortestWrappedLine || length % 4 != 0 || !kEncodedLetters.has(letter_at(text, line))) {
            break;
        }
    }
    run.end = kPadding.skip(text, run.end, 2);
    return run;
}

std::vector<Decoded> decode_run(std::string_view text, Extent run) {
    std::vector<Decoded> found;
    for (const Encoding* encoding : {&kBase64Encoding, &kHexEncoding}) {
        if ((run.end - run.begin) * encoding->bits < kAnchorLength * kByteBits ||
            !has_enough_digits(slice(text, run.begin, run.end), *encoding)) {
            continue;
        }
        for (std::size_t shift = 0; shift < encoding->alignments; ++shift) {
            if (has_enough_text(slice(text, run.begin + shift, run.end), *encoding)) {
                decode_aligned(text, {run.begin + shift, run.end}, *encoding, found);
            }
        }
    }
    return found;
}

std::vector<Decoded> decode_url_words(std::string_view text) {
    std::vector<Decoded> found;
    for (std::size_t at = text.find('%'); at != kNowhere; at = text.find('%', at + 1)) {
        if (!is_url_escape(text, at)) {
            continue;
        }
        Extent word{at, kSpaces.find(text, at)};
        while (word.begin > 0 && !kSpaces.has(text[word.begin - 1])) {
            --word.begin;
        }
        if (word.end - word.begin >= kAnchorLength) {
            found.push_back(decode_url_word(text, word));
        }
        at = word.end;
    }
    return found;
}

std::string decoded_secret(std::string_view secret) {
    if (std::vector<Decoded> words = decode_url_words(secret); words.size() == 1 && !kSpaces.occurs_in(secret)) {
        // A password may have a % and two hex digits by chance, but then it has other symbols that are not escaped.
        static constexpr Alphabet kUrlLetters = kDottedName.with("%~+/=:@");
        const bool is_text = std::all_of(words[0].text.begin(), words[0].text.end(),
                                         [](char letter) { return is_text_byte(static_cast<unsigned char>(letter)); });
        return is_text && kUrlLetters.spells(secret) ? std::move(words[0].text) : std::string();
    }
    for (const Decoded& decoded : decode_run(secret, {0, secret.size()})) {
        if (decoded.starts.front() == 0 && decoded.starts.back() == secret.size()) {
            const std::string_view plain = trim(decoded.text);
            const std::size_t user_end = kDottedName.with("@").skip(plain, 0);
            const bool has_user = letter_at(plain, user_end) == ':' && letter_at(plain, user_end + 1) != '/' &&
                                  !looks_random(plain.substr(0, user_end));
            return std::string(has_user ? plain.substr(user_end + 1) : plain);
        }
    }
    return {};
}

}  // namespace aftertrace::redact

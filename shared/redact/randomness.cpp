#include "redact/randomness.h"

#include <cstring>

#include "redact/alphabet.h"

namespace aftertrace::redact {
namespace {

// For each letter from a to z, the letters that often follow it: the 330 commonest pairs in the words of Python's
// library, which cover 97% of the pairs there and half of those in random letters.
constexpr std::string_view kCommonFollowers =
    "bcdfgiklmnprstuvwxy|abceijlmorsuy|acdehiklmorstuy|abdefilmnorstu|abcdefghiklmnopqrstuvwxy|adefilorstuy|"
    "aeghilnorsu|aeimortuy|abcdefgklmnoprstvxz|eu|aeilsw|acdeilnopstuvy|abdeilmopstu|acdefgiklmnoprstuvy|"
    "abcdfgiklmnoprstuvw|adehilnoprstuy|u|abcdefgiklmnoprstuvwy|acdefghiklmnoprstuwy|abcdefhilmnoprstuwy|"
    "abcdefgilmnoprst|aeio|adehinors|aceipt|eilmnprst|aei";

// Classes 0 to 25 are the lower-case letters and 26 to 51 the capitals.
constexpr std::size_t kLetterCount = 26;
constexpr std::uint8_t kDigitClass = 52;
constexpr std::uint8_t kOtherClass = 53;
constexpr std::uint8_t kSpaceClass = 54;
constexpr std::size_t kClassCount = 64;

constexpr std::array<std::uint8_t, 256> kClassOf = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(kOtherClass);
    for (std::size_t index = 0; index < kLetterCount; ++index) {
        table['a' + index] = static_cast<std::uint8_t>(index);
        table['A' + index] = static_cast<std::uint8_t>(kLetterCount + index);
    }
    for (std::size_t digit = '0'; digit <= '9'; ++digit) {
        table[digit] = kDigitClass;
    }
    for (std::size_t space = 0; space <= ' '; ++space) {
        table[space] = kSpaceClass;
    }
    return table;
}();

constexpr std::uint8_t kSlightlyOdd = 1;
constexpr std::uint8_t kOdd = 2;
/// For a pair with white space: more than all the pairs of an anchor can add up to.
constexpr std::uint8_t kBroken = 64;

constexpr auto kOddness = [] {
    std::array<std::array<std::uint8_t, kClassCount>, kClassCount> table{};
    for (std::size_t first = 0; first <= kDigitClass; ++first) {
        for (std::size_t second = 0; second <= kDigitClass; ++second) {
            const bool starts_word = first < kLetterCount && second >= kLetterCount && second < kDigitClass;
            table[first][second] = starts_word ? kSlightlyOdd : kOdd;
        }
    }
    table[kDigitClass][kDigitClass] = kSlightlyOdd;
    for (std::size_t other = 0; other < kClassCount; ++other) {
        table[kSpaceClass][other] = table[other][kSpaceClass] = kBroken;
    }
    std::size_t first = 0;
    for (const char follower : kCommonFollowers) {
        if (follower == '|') {
            ++first;
            continue;
        }
        const auto second = static_cast<std::size_t>(follower - 'a');
        table[first][second] = 0;
        table[kLetterCount + first][second] = 0;
        table[kLetterCount + first][kLetterCount + second] = 0;
    }
    return table;
}();

std::uint8_t class_of(char letter) {
    return kClassOf[static_cast<unsigned char>(letter)];
}

/// How a text's neighbouring characters pair up.
struct Pairs {
    std::size_t letters = 0;  ///< two letters of one word
    std::size_t rare = 0;     ///< of those, the ones that words seldom have
    std::size_t case_changes = 0;
    std::size_t digit_changes = 0;
    std::size_t symbols = 0;  ///< characters that do not join words
};

Pairs pairs_of(std::string_view text) {
    static constexpr Alphabet kJoiners = kAlnum.with("-_./: ");
    Pairs pairs;
    for (std::size_t at = 1; at < text.size(); ++at) {
        const char first = text[at - 1];
        const char second = text[at];
        if (is_alpha(first) && is_alpha(second)) {
            const std::uint8_t oddness = kOddness[class_of(first)][class_of(second)];
            const bool ends_capitals = kUpper.has(first) && kUpper.has(second) && kLower.has(letter_at(text, at + 1));
            ++(oddness == kSlightlyOdd || ends_capitals ? pairs.case_changes : pairs.letters);
            pairs.rare += oddness == kOdd && !ends_capitals ? 1 : 0;
        } else if (is_alnum(first) && is_alnum(second)) {
            pairs.digit_changes += is_digit(first) != is_digit(second) ? 1U : 0U;
        } else if (!kJoiners.has(second) && static_cast<unsigned char>(second) <= '~') {
            ++pairs.symbols;
        }
    }
    return pairs;
}

bool is_long_hex(std::string_view text) {
    static constexpr Alphabet kGroupedHex = kHex.with("-");
    constexpr std::size_t kShortest = 16;
    constexpr std::size_t kAfterPrefix = 32;
    const std::string_view tail = text.substr(kGroupedHex.skip_back(text, text.size()));
    return tail.size() >= (tail.size() == text.size() ? kShortest : kAfterPrefix) && kDigits.occurs_in(tail) &&
           kLetters.occurs_in(tail);
}

/// For a long run of letters of both cases, and perhaps digits: the percentage of it that lies in pieces which could
/// be words. Chance gives some tokens only common pairs, but seldom long pieces too. Any other text gives 100.
std::size_t percent_in_words(std::string_view text) {
    constexpr std::size_t kShortest = 16;
    constexpr std::size_t kShortestWord = 3;
    if (text.size() < kShortest || !kAlnum.spells(text)) {
        return 100;
    }
    std::size_t lower = 0;
    std::size_t in_words = 0;
    for (std::size_t begin = kLower.find(text, 0); begin < text.size();) {
        const std::size_t end = kLower.skip(text, begin);
        lower += end - begin;
        const std::string_view piece = slice(text, begin - (kUpper.has(letter_at(text, begin - 1)) ? 1 : 0), end);
        in_words += piece.size() >= kShortestWord && pairs_of(piece).rare == 0 ? piece.size() : 0;
        begin = kLower.find(text, end);
    }
    const auto upper = static_cast<std::size_t>(
        std::count_if(text.begin(), text.end(), [](char letter) { return kUpper.has(letter); }));
    return 8 * std::min(lower, upper) >= text.size() ? 100 * in_words / text.size() : 100;
}

}  // namespace

bool may_be_random(std::string_view text) {
    return looks_random(text) || percent_in_words(text) < 75;
}

bool looks_random(std::string_view text) {
    constexpr std::size_t kShortest = 6;
    if (text.size() < kShortest || !kLetters.occurs_in(text)) {
        return false;
    }
    // Points for each pair: identifiers average 0.25, and random letters and digits 1.2.
    const Pairs pairs = pairs_of(text);
    const std::size_t points = 2 * (pairs.rare + pairs.digit_changes) + pairs.case_changes + pairs.symbols;
    return 100 * points >= 55 * (text.size() - 1) || is_long_hex(text) ||
           (100 * points >= 35 * (text.size() - 1) && percent_in_words(text) < 45);
}

bool reads_as_words(std::string_view text) {
    const Pairs pairs = pairs_of(text);
    return 4 * pairs.rare <= pairs.letters && 2 * pairs.case_changes <= pairs.letters &&
           pairs.digit_changes <= 1 + text.size() / 16 && !looks_random(text) && !is_long_hex(text);
}

// This reads every byte of every record, so it works in batches without branches, which the compiler vectorises.
bool AnchorFinder::read_batch() {
    constexpr std::uint16_t kOddEnough = 6;
    const std::string_view text = slice(text_, next_batch_, next_batch_ + kBatch + kPairs);
    if (text.size() < kAnchorLength) {
        return false;
    }
    std::array<std::uint16_t, kBatch + kPairs> totals{};
    unsigned total = 0;
    std::size_t previous = class_of(text[0]);
#pragma GCC unroll 4
    for (std::size_t at = 1; at < text.size(); ++at) {
        const std::size_t current = class_of(text[at]);
        total += kOddness[previous][current];
        totals[at] = static_cast<std::uint16_t>(total);
        previous = current;
    }
    for (std::size_t at = 0; at < kBatch; ++at) {
        const auto excess = static_cast<std::uint16_t>(totals[at + kPairs] - totals[at] - kOddEnough);
        is_anchor_[at] = excess < kBroken - kOddEnough ? 1 : 0;
    }
    batch_ = next_batch_;
    next_batch_ += kBatch;
    index_ = 0;
    return true;
}

std::size_t AnchorFinder::next() {
    do {
        if (const void* found = std::memchr(is_anchor_.data() + index_, 1, kBatch - index_)) {
            index_ = static_cast<std::size_t>(static_cast<const std::uint8_t*>(found) - is_anchor_.data());
            return batch_ + index_++;
        }
    } while (read_batch());
    return kNowhere;
}

}  // namespace aftertrace::redact

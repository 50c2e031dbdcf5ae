#include "redact/scan.h"

#include <bit>
#include <cstring>

#include "redact/alphabet.h"
#include "redact/calls.h"
#include "redact/commands.h"
#include "redact/patterns.h"
#include "redact/values.h"
#include "redact/vendors.h"

namespace aftertrace::redact {
namespace {

enum class Scanner : std::uint8_t {
    Assignment,
    AuthScheme,
    Call,
    Command,
    Insert,
    KeyArmour,
    KeyEncoding,
    Pattern,
    Url,
    Vendor,
    WebToken
};

using ScanFunction = std::size_t (*)(Scan&, std::size_t, std::size_t);
constexpr ScanFunction kScanners[] = {scan_assignment, scan_auth_scheme,  scan_call,         scan_command,
                                      scan_insert,     scan_key_armour,   scan_key_encoding, scan_pattern,
                                      scan_url,        scan_vendor_token, scan_web_token};

/// Calls `visit(keywords, scanner, row)` for each row of each table.
template <class Visit>
constexpr void for_each_row(Visit visit) {
    visit(kNameKeywords, Scanner::Assignment, 0);
    visit(kAuthSchemeKeywords, Scanner::AuthScheme, 0);
    visit(kKeyArmourKeywords, Scanner::KeyArmour, 0);
    visit(kKeyEncodingKeywords, Scanner::KeyEncoding, 0);
    visit("insert into ", Scanner::Insert, 0);
    visit("://", Scanner::Url, 0);
    visit("eyJ", Scanner::WebToken, 0);
    for (std::size_t row = 0; row < std::size(kCalls); ++row) {
        visit(kCalls[row].callees, Scanner::Call, row);
    }
    for (std::size_t row = 0; row < std::size(kCommands); ++row) {
        visit(kCommands[row].programs, Scanner::Command, row);
    }
    for (std::size_t row = 0; row < std::size(kPatterns); ++row) {
        visit(kPatterns[row].keywords, Scanner::Pattern, row);
    }
    for (std::size_t row = 0; row < std::size(kVendors); ++row) {
        visit(kVendors[row].prefixes, Scanner::Vendor, row);
    }
}

struct Counts {
    std::size_t rows = 0;
    std::size_t keywords = 0;
};

constexpr Counts kCounts = [] {
    Counts counts;
    for_each_row([&counts](std::string_view keywords, Scanner, std::size_t) {
        ++counts.rows;
        counts.keywords += 1 + static_cast<std::size_t>(std::count(keywords.begin(), keywords.end(), '|'));
    });
    return counts;
}();

struct Keyword {
    char text[22];
    std::uint8_t length;
    Scanner scanner;
    std::uint16_t row;
    std::uint16_t slot;  ///< the row's number among all tables
    std::uint16_t next;  ///< 1 + the index of the next keyword in the same chain
};

constexpr unsigned kFilterBits = 13;
constexpr std::size_t kChains = 1024;

/// `four` holds four bytes of text, the first lowest. Only three count, and their case does not.
constexpr std::size_t hash_of(std::uint32_t four) {
    return ((four | 0x202020U) * 0x9E377900U) >> (32 - kFilterBits);
}

constexpr unsigned fourth_bit(std::uint32_t four) {
    return 1U << (four >> 24U & 7U);
}

constexpr std::uint32_t four_at(std::string_view text, std::size_t at) {
    std::uint32_t four = 0;
    for (unsigned index = 0; index < 4; ++index) {
        four |= std::uint32_t{static_cast<unsigned char>(letter_at(text, at + index))} << (8 * index);
    }
    return four;
}

/// Every keyword, behind a filter on its first four bytes that nearly all other text fails.
struct KeywordIndex {
    std::array<std::uint8_t, std::size_t{1} << kFilterBits> filter{};
    std::array<std::uint16_t, kChains> chains{};
    std::array<Keyword, kCounts.keywords> keywords{};
};

constexpr KeywordIndex kIndex = [] {
    KeywordIndex index;
    std::uint16_t count = 0;
    std::uint16_t slot = 0;
    for_each_row([&](std::string_view keywords, Scanner scanner, std::size_t row) {
        any_listed(keywords, [&](std::string_view text) {
            const std::uint32_t four = four_at(text, 0);
            std::uint16_t& chain = index.chains[hash_of(four) % kChains];
            Keyword& keyword = index.keywords[count];
            keyword = {{},   static_cast<std::uint8_t>(text.size()), scanner, static_cast<std::uint16_t>(row), slot,
                       chain};
            std::copy(text.begin(), text.end(), keyword.text);
            chain = ++count;
            index.filter[hash_of(four)] |= static_cast<std::uint8_t>(text.size() > 3 ? fourth_bit(four) : 0xFFU);
            return false;
        });
        ++slot;
    });
    return index;
}();

static_assert(std::all_of(kIndex.keywords.begin(), kIndex.keywords.end(),
                          [](const Keyword& keyword) { return keyword.length >= 3; }),
              "the filter needs three bytes of each keyword");

constexpr std::array<std::uint8_t, 256> kFourthBits = [] {
    std::array<std::uint8_t, 256> table{};
    for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
        table[byte] = static_cast<std::uint8_t>(fourth_bit(byte << 24U));
    }
    return table;
}();

/// Reads four bytes. Not zero if a keyword may start at the first.
unsigned filter(const char* text) {
    static_assert(std::endian::native == std::endian::little);
    std::uint32_t four = 0;
    std::memcpy(&four, text, sizeof four);
    return kIndex.filter[hash_of(four)] & kFourthBits[static_cast<unsigned char>(text[3])];
}

/// The next position where a keyword may start, or the text's size. None ends a text: something must follow it.
std::size_t next_candidate(std::string_view text, std::size_t from) {
    const std::size_t end = text.size() - std::min<std::size_t>(text.size(), 3);
#pragma GCC unroll 8
    for (; from < end; ++from) {
        if (filter(text.data() + from) != 0) {
            return from;
        }
    }
    return text.size();
}

/// A vendor's prefix must match exactly. Any other keyword in lower case matches in any case.
bool starts_with_keyword(std::string_view text, const Keyword& keyword) {
    const std::string_view wanted(keyword.text, keyword.length);
    const bool any_case = keyword.scanner != Scanner::Vendor;
    return text.size() >= wanted.size() &&
           std::equal(wanted.begin(), wanted.end(), text.begin(),
                      [any_case](char a, char b) { return a == b || (any_case && a == to_lower(b)); });
}

template <class Visit>
void for_each_keyword(std::string_view text, Visit visit) {
    for (std::size_t at = next_candidate(text, 0); at < text.size(); at = next_candidate(text, at + 1)) {
        for (std::size_t link = kIndex.chains[hash_of(four_at(text, at)) % kChains]; link != 0;) {
            const Keyword& keyword = kIndex.keywords[link - 1];
            if (starts_with_keyword(text.substr(at), keyword)) {
                visit(keyword, at);
            }
            link = keyword.next;
        }
    }
}

}  // namespace

bool Scan::offer(const Name& name, std::size_t begin, std::size_t end, Form form) {
    if (!is_secret_value(name, slice(text(), begin, std::min(end, begin + kEnoughToJudge)), form)) {
        return false;
    }
    const Clue clue = name.hint >= Hint::Likely ? Clue::Context : Clue::Guess;
    matches.push_back({.begin = begin, .end = end, .kind = name.kind, .clue = clue, .name = name.text, .form = form});
    return true;
}

bool has_name_keyword(std::string_view name) {
    // Some keywords start or end with the punctuation around a name.
    std::array<char, kMaxKeyLength + 2> padded;
    const std::size_t length = name.copy(padded.data() + 1, kMaxKeyLength);
    padded.front() = '_';
    padded[length + 1] = '=';
    bool found = false;
    for_each_keyword({padded.data(), length + 2}, [&found](const Keyword& keyword, std::size_t) {
        found |= keyword.scanner == Scanner::Assignment;
    });
    return found;
}

void find_secrets(Scan& scan) {
    std::vector<std::size_t> resume;
    for_each_keyword(scan.text(), [&](const Keyword& keyword, std::size_t at) {
        resume.resize(kCounts.rows);
        if (at >= resume[keyword.slot]) {
            resume[keyword.slot] = kScanners[static_cast<std::size_t>(keyword.scanner)](scan, at, keyword.row);
        }
    });
}

}  // namespace aftertrace::redact

// Secrets that are recognised by their own shape.

#include "redact/alphabet.h"
#include "redact/randomness.h"
#include "redact/scan.h"
#include "redact/vendors.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kBodyJudged = 128;
constexpr Alphabet kEitherBase64 = kBase64.with("-_");
constexpr Alphabet kBodies[] = {kAlnum, kBase64Url, kDottedName, kEitherBase64, kUpper.with("0123456789")};

bool starts_word(const Scan& scan, std::size_t at) {
    const std::string_view text = scan.text();
    return !is_alnum(letter_at(text, at - 1)) || letter_at(text, at - 3) == '%' || letter_at(text, at - 2) == '-' ||
           scan.view.follows_gap(at);
}

/// Whether this is the middle of a hash or of encoded data, where any short prefix turns up by chance.
bool is_inside_blob(std::string_view text, std::size_t at) {
    constexpr std::size_t kBlob = 24;
    const std::string_view lead = slice(text, kEitherBase64.skip_back(text, at, kBlob), at);
    return !lead.empty() && !lead.ends_with('=') && lead.size() >= kBlob / 2 && looks_random(lead);
}

/// A word in a file or branch name may be long, but it is not random from end to end.
bool is_token_body(std::string_view body, bool distinctive_prefix) {
    constexpr std::size_t kUnbroken = 20;
    if (contains_listed(body, "xxxxxxxx|XXXXXXXX")) {
        return false;
    }
    if (distinctive_prefix) {
        return !reads_as_words(body) || kAlnum.skip(body, 0) >= kUnbroken || kDigits.occurs_in(body);
    }
    const bool is_mixed_case = kUpper.occurs_in(body) && kLower.occurs_in(body);
    std::size_t longest = 0;
    for (std::size_t begin = 0; begin < body.size();) {
        const std::size_t end = kAlnum.skip(body, begin);
        longest = std::max(longest, end - begin);
        begin = end + 1;
    }
    const bool is_one_run = longest == body.size();
    return is_mixed_case ? looks_random(body) || (is_one_run && !reads_as_words(body))
                         : longest >= kUnbroken && looks_random(body);
}

}  // namespace

std::size_t scan_vendor_token(Scan& scan, std::size_t at, std::size_t row) {
    const Vendor& vendor = kVendors[row];
    const std::string_view text = scan.text();
    const std::string_view prefix = listed_prefix(text.substr(at), vendor.prefixes);
    const Alphabet& letters = kBodies[static_cast<std::size_t>(vendor.body)];
    const std::size_t begin = at + prefix.size();
    std::size_t end = letters.skip(text, begin, kBodyJudged);
    if (end - begin < vendor.shortest) {
        return at;
    }
    const std::string_view body = slice(text, begin, end);
    const bool is_word = starts_word(scan, at);
    const bool is_long_prefix = prefix.size() >= 6;
    const bool is_marked = prefix.size() >= 4 && !is_alnum(prefix.back());
    if (vendor.body == Body::Capitals) {
        if (is_inside_blob(text, at) || body.size() > vendor.shortest + 4U || !(is_word || looks_random(body)) ||
            kLower.has(letter_at(text, end)) || contains(body, "XXXXXXXX")) {
            return at;
        }
    } else if (!is_token_body(body, is_word && ((is_long_prefix && prefix != "secret_") ||
                                                starts_with_listed(prefix, "gh|gl|xox|xapp|hf_|npm_|AIza"))) ||
               !(is_long_prefix || (is_marked && (is_word || kAlnum.spells(body))) ||
                 (is_word && !is_inside_blob(text, at)))) {
        return at;
    }
    static constexpr Alphabet kFullStops(".");
    end = kFullStops.skip_back(text, letters.skip(text, end));
    scan.matches.push_back({at, end, vendor.kind});
    return end;
}

std::size_t scan_web_token(Scan& scan, std::size_t at, std::size_t /*row*/) {
    constexpr std::size_t kShortestHeader = 12;
    constexpr std::size_t kShortestBareToken = 30;
    constexpr int kMaxParts = 5;
    const std::string_view text = scan.text();
    const std::size_t header_end = kBase64Url.skip(text, at);
    std::size_t end = header_end;
    int parts = 1;
    // A signed token has three parts. An encrypted one has five, of which the second may be empty.
    for (std::size_t dot = end; parts < kMaxParts && letter_at(text, dot) == '.'; ++parts) {
        const std::size_t part_end = kBase64Url.skip(text, dot + 1);
        if (parts >= 3 && part_end - dot <= kShortestHeader) {
            break;
        }
        end = part_end > dot + 1 ? part_end : end;
        dot = part_end;
    }
    const bool is_whole = parts >= 3 || slice(text, header_end).starts_with(".eyJ");
    if (!is_whole || header_end - at < kShortestHeader || end - at < kShortestBareToken || end == header_end) {
        return header_end;
    }
    scan.matches.push_back({at, end, "jwt"});
    return end;
}

}  // namespace aftertrace::redact

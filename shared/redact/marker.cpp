#include "redact/marker.h"

#include "redact/alphabet.h"

namespace aftertrace::redact {
namespace {

constexpr Alphabet kKindLetters = kLower.with("0123456789-_");

}  // namespace

bool is_valid_kind(std::string_view kind) {
    return !kind.empty() && kind.size() <= kMaxKindLength && kKindLetters.spells(kind);
}

std::string make_marker(std::string_view kind, std::string_view fingerprint) {
    return std::string(kMarkerStart).append(kind).append(":").append(fingerprint).append("]");
}

std::size_t marker_length(std::string_view text) {
    if (!text.starts_with(kMarkerStart)) {
        return 0;
    }
    const std::size_t colon = kKindLetters.skip(text, kMarkerStart.size(), kMaxKindLength);
    const std::size_t close = kHex.skip(text, colon + 1, kFingerprintDigits);
    const bool whole =
        letter_at(text, colon) == ':' && close == colon + 1 + kFingerprintDigits && letter_at(text, close) == ']';
    return whole ? close + 1 : 0;
}

}  // namespace aftertrace::redact

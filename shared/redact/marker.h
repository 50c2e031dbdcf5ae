#pragma once

#include <string>
#include <string_view>

namespace aftertrace::redact {

inline constexpr std::string_view kMarkerStart = "[REDACTED:";
inline constexpr std::size_t kFingerprintDigits = 12;
inline constexpr std::size_t kMaxKindLength = 32;
inline constexpr std::size_t kMaxMarkerLength = kMarkerStart.size() + kMaxKindLength + kFingerprintDigits + 2;

/// Lower-case letters, digits, '-' and '_'.
bool is_valid_kind(std::string_view kind);

std::string make_marker(std::string_view kind, std::string_view fingerprint);

/// The length of the marker that the text starts with, or 0.
std::size_t marker_length(std::string_view text);

}  // namespace aftertrace::redact

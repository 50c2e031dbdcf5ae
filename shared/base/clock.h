#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace aftertrace {

/// Milliseconds: since the Unix epoch for a moment (0 means unknown), or a duration.
using Millis = std::int64_t;

inline constexpr Millis kSecond = 1000;
inline constexpr Millis kMinute = 60 * kSecond;
inline constexpr Millis kHour = 60 * kMinute;
inline constexpr Millis kDay = 24 * kHour;

Millis now();

/// For deadlines: unaffected by changes to the wall clock.
Millis steady_now();

void sleep_for(Millis duration);

/// 2026-03-01T14:32:05.120Z
std::string to_rfc3339(Millis moment);

/// Accepts any fraction and a Z or a numeric offset.
std::optional<Millis> parse_rfc3339(std::string_view text);

/// strftime in the local zone.
std::string format_local(Millis moment, const char* pattern);

/// Local midnight, `days_later` days after the day that holds `moment`.
Millis start_of_local_day(Millis moment, int days_later = 0);

}  // namespace aftertrace

#pragma once

#include <cstdint>
#include <string_view>

#include "base/clock.h"
#include "base/result.h"

namespace aftertrace {

/// A spelling such as "yesterday" or "14:32" names a stretch of time. Its End is exclusive.
enum class Edge : std::uint8_t { Start, End };

/// A time as a person types it, in the local zone unless it names one: 2h, "3 days ago", yesterday, 14:32, friday,
/// 2026-03-01, "1 Mar 2026 2:32pm", RFC 3339. What leaves out the day or the year means the latest one not after `now`.
Result<Millis> parse_moment(std::string_view text, Millis now, Edge edge);

/// The end of a range that starts at `since`. At 14:30, "14:00 until 15:00" ends today, though 15:00 alone is
/// yesterday's. A range that would be empty is an error.
Result<Millis> parse_range_end(std::string_view text, Millis now, Millis since);

}  // namespace aftertrace

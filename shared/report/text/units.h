#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/gate.h"

// How figures are worded, so that the terminal, the viewer and reports agree.
namespace aftertrace::report {

/// $0.34, $0.0031; ~$0.34 on a subscription.
std::string dollars(double usd, analysis::Billing billing = analysis::Billing::PerToken);
/// Also "at least $0.34" when it is not complete, and "unknown" with no usage.
std::string cost_text(const analysis::Cost& cost, analysis::Billing billing);

/// 12 ms, 3.4 s, 5 min 02 s, 2 h 05 min, 3 d 4 h
std::string duration(Millis length);
/// Local time: 2026-03-01 14:32:05, and 14:32:05.
std::string date_and_time(Millis moment);
std::string time_of_day(Millis moment);

/// 1,234,567
std::string grouped(std::uint64_t number);
/// "1 call", "2,000 calls"
std::string counted(std::uint64_t number, std::string_view noun);

/// Enough of a session's id to type.
std::string_view short_id(std::string_view id);
/// The same for a call's id. It is the end, and `show --call` takes it.
std::string_view short_call_id(std::string_view id);

/// "100 - 3 × 2 failed - 33.3% fail rate = 61"
std::string health_arithmetic(const analysis::Tally& tally);
/// "2 failed / (4 ok + 2 failed) = 33.3%"
std::string fail_rate_arithmetic(const analysis::Tally& tally);
/// "5 of 6 calls captured live"
std::string capture_text(const analysis::Tally& tally);

/// "critical secret-sent", with " (denied)" if the call never ran; empty when nothing was found.
std::string worst_finding_text(const analysis::Summary& summary);

}  // namespace aftertrace::report

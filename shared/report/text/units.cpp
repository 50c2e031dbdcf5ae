#include "report/text/units.h"

#include <cmath>

#include "base/text.h"
#include "base/unicode.h"

namespace aftertrace::report {
namespace {

using analysis::Billing;

std::string percent(double value) {
    return fmt::format("{:g}%", std::round(value * 10) / 10);
}

}  // namespace

std::string dollars(double usd, Billing billing) {
    return fmt::format("{}${:.{}f}", billing == Billing::Subscription ? "~" : "", usd, usd > 0 && usd < 0.01 ? 4 : 2);
}

std::string cost_text(const analysis::Cost& cost, Billing billing) {
    if (!cost.known) {
        return "unknown";
    }
    return (cost.complete ? "" : "at least ") + dollars(cost.usd, billing);
}

std::string duration(Millis length) {
    if (length < kSecond) {
        return fmt::format("{} ms", length);
    }
    if (length < kMinute) {
        return fmt::format("{}.{} s", length / kSecond, length % kSecond / 100);
    }
    if (length < kHour) {
        return fmt::format("{} min {:02} s", length / kMinute, length % kMinute / kSecond);
    }
    if (length < kDay) {
        return fmt::format("{} h {:02} min", length / kHour, length % kHour / kMinute);
    }
    return fmt::format("{} d {} h", length / kDay, length % kDay / kHour);
}

std::string date_and_time(Millis moment) {
    return moment == 0 ? "unknown" : format_local(moment, "%Y-%m-%d %H:%M:%S");
}

std::string time_of_day(Millis moment) {
    return moment == 0 ? "--:--:--" : format_local(moment, "%H:%M:%S");
}

std::string grouped(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

std::string counted(std::uint64_t number, std::string_view noun) {
    const std::string_view plural = noun.ends_with('s') || noun.ends_with("ch") ? "es" : "s";
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : plural);
}

std::string_view short_id(std::string_view id) {
    constexpr std::size_t kUuidLength = 36;
    constexpr std::size_t kFirstGroup = 8;
    constexpr std::size_t kFirstTwoGroups = 13;
    if (id.size() != kUuidLength || id[kFirstGroup] != '-') {
        return id;
    }
    // A UUID's start tells sessions apart. Version 7 starts with the time, of which one group is only the minute.
    return id.substr(0, id[kFirstTwoGroups + 1] == '7' ? kFirstTwoGroups : kFirstGroup);
}

std::string_view short_call_id(std::string_view id) {
    constexpr std::size_t kMaxWhole = 12;
    constexpr std::size_t kKept = 8;
    // The start names the client or the tool.
    return id.size() <= kMaxWhole ? id : utf8_tail(id, kKept);
}

std::string health_arithmetic(const analysis::Tally& tally) {
    return fmt::format("100 - {} × {} failed - {} fail rate = {}", analysis::kHealthLostPerFailure,
                       grouped(tally.failed), percent(tally.fail_rate()), tally.health());
}

std::string fail_rate_arithmetic(const analysis::Tally& tally) {
    return fmt::format("{0} failed / ({1} ok + {0} failed) = {2}", grouped(tally.failed), grouped(tally.ok),
                       percent(tally.fail_rate()));
}

std::string capture_text(const analysis::Tally& tally) {
    return fmt::format("{} of {} captured live", grouped(tally.live), counted(tally.calls, "call"));
}

std::string worst_finding_text(const analysis::Summary& summary) {
    const rules::Finding& worst = summary.worst;
    return worst.rule.empty() ? ""
                              : fmt::format("{} {}{}", name_of(worst.severity), worst.rule,
                                            summary.worst_was_denied ? " (denied)" : "");
}

}  // namespace aftertrace::report

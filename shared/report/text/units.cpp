#include "report/text/units.h"

#include <cmath>

#include "base/text.h"

namespace aftertrace::report {
namespace {

using analysis::Billing;
using analysis::GateKey;

std::string percent(double value) {
    return fmt::format("{:g}%", std::round(value * 10) / 10);
}

/// More digits than usual where the usual ones would show a value as equal to the limit that it passed.
std::string precise_dollars(const analysis::GateCheck& check, const analysis::Summary& summary, Billing billing) {
    const bool looks_equal = check.breached && dollars(check.value) == dollars(check.limit);
    return looks_equal ? fmt::format("${:.6f}", check.value) : cost_text(summary.cost, billing);
}

}  // namespace

std::string dollars(double usd, Billing billing) {
    return fmt::format("{}${:.{}f}", billing == Billing::Subscription ? "~" : "", usd, usd > 0 && usd < 0.01 ? 4 : 2);
}

std::string cost_text(const analysis::Cost& cost, Billing billing) {
    if (!cost.known) {
        return "unknown";
    }
    return (cost.unpriced_models.empty() ? "" : "at least ") + dollars(cost.usd, billing);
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
    return fmt::format("{} {}{}", grouped(number), noun,
                       number == 1                                   ? ""
                       : noun.ends_with('s') || noun.ends_with("ch") ? "es"
                                                                     : "s");
}

std::string_view short_id(std::string_view id) {
    constexpr std::size_t kUuidLength = 36;
    constexpr std::size_t kFirstGroup = 8;
    // Only a UUID's start is sure to be random, and so to tell sessions apart.
    return id.size() == kUuidLength && id[kFirstGroup] == '-' ? id.substr(0, kFirstGroup) : id;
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

std::string gate_text(const analysis::GateCheck& check, const analysis::Summary& summary, Billing billing) {
    switch (check.key) {
        case GateKey::CostCeiling: {
            const auto& unpriced = summary.cost.unpriced_models;
            const std::string cost = precise_dollars(check, summary, billing) +
                                     (unpriced.empty() ? "" : fmt::format(" (no price for {})", join(unpriced, ", ")));
            return check.applies ? fmt::format("cost {}, ceiling {}", cost, dollars(check.limit))
                                 : fmt::format("cost {}, not gated {}", cost,
                                               summary.cost.known ? "on a subscription" : "without usage");
        }
        case GateKey::MaxToolFailRate:
            return fmt::format("fail rate {}, limit {:g}%", fail_rate_arithmetic(summary.tally), check.limit);
        case GateKey::HealthFloor:
            return fmt::format("health {}, floor {:g}", health_arithmetic(summary.tally), check.limit);
        case GateKey::MaxSeverity:
            break;
    }
    const std::string worst = summary.worst.rule.empty() ? "none" : worst_finding_text(summary);
    return fmt::format("worst finding {}, limit {}", worst, name_of(static_cast<rules::Severity>(check.limit)));
}

}  // namespace aftertrace::report

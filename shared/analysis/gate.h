#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/summary.h"
#include "base/environment.h"
#include "config/node.h"

namespace aftertrace::analysis {

enum class GateRange : std::uint8_t { Latest, Today, All };
constexpr auto enum_names(GateRange) {
    return names("latest", "today", "all");
}

enum class Billing : std::uint8_t { PerToken, Subscription };
constexpr auto enum_names(Billing) {
    return names("per_token", "subscription");
}

struct Gate {
    double cost_ceiling = 5;
    double max_tool_fail_rate = 15;
    double health_floor = 70;
    GateRange range = GateRange::Latest;
    Billing billing = Billing::PerToken;
    std::optional<rules::Severity> max_severity;

    /// Ours from config.toml, else llmsnitch's, else the defaults.
    static Result<Gate> load(const Locations& locations);

    /// Lays a [gate] table over this one.
    Status apply(const config::Node& table);
};

enum class GateKey : std::uint8_t { CostCeiling, MaxToolFailRate, HealthFloor, MaxSeverity };
constexpr auto enum_names(GateKey) {
    return names("cost_ceiling", "max_tool_fail_rate", "health_floor", "max_severity");
}

/// One limit held against one session. For MaxSeverity, the numbers are rules::Severity values.
struct GateCheck {
    GateKey key = GateKey::CostCeiling;
    double value = 0;
    double limit = 0;
    bool applies = true;  ///< false for cost on a subscription, or with no usage known
    bool breached = false;
};

std::vector<GateCheck> check_gate(const Summary& summary, const Gate& gate);

}  // namespace aftertrace::analysis

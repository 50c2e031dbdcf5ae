#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/summary.h"
#include "base/environment.h"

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
    rules::Severity max_severity = rules::Severity::High;  ///< of open findings
    bool require_session = false;

    /// Ours from config.toml, else llmsnitch's, else the defaults.
    static Result<Gate> load(const Locations& locations);

    /// Sets one key of [gate] from text. An error gives only the cause.
    Status set(std::string_view key, std::string_view text);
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

/// The cost with its unrecorded usage, and its unpriced tokens at the highest known price, if the gate would not let
/// that pass.
std::optional<double> cost_bound_past_ceiling(const Cost& cost, const Gate& gate, const Prices& prices);

}  // namespace aftertrace::analysis

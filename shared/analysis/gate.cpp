#include "analysis/gate.h"

#include <algorithm>

#include "config/main_file.h"
#include "ingest/llmsnitch/gate.h"

namespace aftertrace::analysis {
namespace {

Result<double> percentage(const config::Node& node) {
    auto value = node.amount("%");
    return value && *value > 100 ? node.error("expected a number from 0 to 100") : value;
}

Status apply_key(Gate& gate, std::string_view key, const config::Node& node) {
    if (key == name_of(GateKey::CostCeiling)) {
        ASSIGN_OR_RETURN(gate.cost_ceiling, node.amount("$"));
    } else if (key == name_of(GateKey::MaxToolFailRate)) {
        ASSIGN_OR_RETURN(gate.max_tool_fail_rate, percentage(node));
    } else if (key == name_of(GateKey::HealthFloor)) {
        ASSIGN_OR_RETURN(gate.health_floor, percentage(node));
    } else if (key == name_of(GateKey::MaxSeverity)) {
        ASSIGN_OR_RETURN(gate.max_severity, node.choice<rules::Severity>());
    } else if (key == "require_session") {
        ASSIGN_OR_RETURN(gate.require_session, node.flag());
    } else if (key == "range") {
        ASSIGN_OR_RETURN(gate.range, node.choice<GateRange>());
    } else if (key == "billing_mode") {
        ASSIGN_OR_RETURN(gate.billing, node.choice<Billing>());
    } else {
        return fail("[gate] has no key {}", key);
    }
    return {};
}

Status apply_table(Gate& gate, const config::Node& table) {
    RETURN_IF_ERROR(table.allow_keys({"cost_ceiling", "max_tool_fail_rate", "health_floor", "range", "billing_mode",
                                      "max_severity", "require_session"}));
    for (const config::Node& node : table.children) {
        RETURN_IF_ERROR(apply_key(gate, node.key, node));
    }
    return {};
}

/// Sums of prices are not exact in binary, and a limit that is met is not passed.
bool exceeds(double value, double limit) {
    return value - limit > 1e-9;
}

}  // namespace

Result<Gate> Gate::load(const Locations& locations) {
    ASSIGN_OR_RETURN(const config::Node root, config::load_main_file(locations));
    Gate gate;
    if (const config::Node* ours = root.find("gate")) {
        RETURN_IF_ERROR(apply_table(gate, *ours));
        return gate;
    }
    ASSIGN_OR_RETURN(const config::Node theirs, ingest::llmsnitch_gate(locations));
    if (!theirs.children.empty()) {
        gate.billing = Billing::Subscription;  // llmsnitch's default
        RETURN_IF_ERROR(apply_table(gate, theirs));
    }
    return gate;
}

Status Gate::set(std::string_view key, std::string_view text) {
    // Without a key or a file, a value's complaints name neither.
    return apply_key(*this, key, {.type = config::Node::Type::Text, .scalar = std::string(text)});
}

std::vector<GateCheck> check_gate(const Summary& summary, const Gate& gate) {
    const bool cost_applies = summary.cost.known && gate.billing == Billing::PerToken;
    const double fail_rate = summary.tally.fail_rate();
    const double health = summary.tally.health();
    return {{GateKey::CostCeiling, summary.cost.usd, gate.cost_ceiling, cost_applies,
             cost_applies && exceeds(summary.cost.usd, gate.cost_ceiling)},
            {GateKey::MaxToolFailRate, fail_rate, gate.max_tool_fail_rate, true,
             exceeds(fail_rate, gate.max_tool_fail_rate)},
            {GateKey::HealthFloor, health, gate.health_floor, true, exceeds(gate.health_floor, health)},
            {GateKey::MaxSeverity, static_cast<double>(summary.worst.severity), static_cast<double>(gate.max_severity),
             true, summary.worst.severity > gate.max_severity}};
}

std::optional<double> cost_bound_past_ceiling(const Cost& cost, const Gate& gate, const Prices& prices) {
    double most = cost.usd + cost.unrecorded_usd;
    for (const CostRow& row : cost.rows) {
        if (std::ranges::binary_search(cost.unpriced_models, row.model)) {
            most += prices.highest_usd(row.tokens);
        }
    }
    return gate.billing == Billing::PerToken && exceeds(most, gate.cost_ceiling) ? std::optional(most) : std::nullopt;
}

}  // namespace aftertrace::analysis

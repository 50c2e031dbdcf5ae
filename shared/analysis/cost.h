#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/prices.h"
#include "session/session.h"

namespace aftertrace::analysis {

inline constexpr const char* kMainAgent = "main";
/// Stands for the agent of compaction and other calls that a client makes for itself.
inline constexpr const char* kOverheadAgent = "overhead";

/// Never straddles a day in any time zone.
inline constexpr Millis kCostRowLength = 15 * kMinute;

/// What one agent spent on one model in one such stretch.
struct CostRow {
    Millis time = 0;  ///< of the first response in it
    std::string model;
    std::string agent;  ///< kMainAgent, kOverheadAgent, or a subagent's type
    session::Tokens tokens;
    double usd = 0;
};

/// A session's own spend: subagents included, inherited responses not.
struct Cost {
    bool known = false;         ///< false when there is no usage at all
    bool complete = true;       ///< false when some usage is missing, unfinished or unpriced
    double usd = 0;             ///< a lower bound unless it is complete
    double unrecorded_usd = 0;  ///< an estimate for the usage that is missing or unfinished, and no part of `usd`
    session::Tokens tokens;
    std::vector<std::string> unpriced_models;
    std::vector<CostRow> rows;
};

Cost cost_of(const session::Session& session, const Prices& prices);

struct CostStep {
    Millis time = 0;
    double usd = 0;
    session::Index agent = session::kNone;
    bool overhead = false;
};

/// Each response's cost, by time. The steps add up to cost_of().usd.
std::vector<CostStep> cost_steps(const session::Session& session, const Prices& prices);

/// For lists of unpriced models.
void add_once(std::vector<std::string>& sorted, const std::string& name);

}  // namespace aftertrace::analysis

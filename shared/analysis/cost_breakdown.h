#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/summary.h"

namespace aftertrace::analysis {

enum class CostGroup : std::uint8_t { Day, Project, Model, Session, Agent, Client };
constexpr auto enum_names(CostGroup) {
    return names("day", "project", "model", "session", "agent", "client");
}

struct CostBreakdown {
    struct Row {
        std::string key;
        session::Tokens tokens;
        double usd = 0;
    };
    std::vector<Row> rows;  ///< days in order; anything else most expensive first
    session::Tokens tokens;
    double usd = 0;
    std::vector<std::string> unpriced_models;
    bool complete = true;  ///< false when the total is a lower bound
};

CostBreakdown cost_by(std::span<const Summary> summaries, CostGroup group, const Scope& scope = {});

}  // namespace aftertrace::analysis

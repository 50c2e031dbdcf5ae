#include "analysis/cost_breakdown.h"

#include <algorithm>
#include <map>

#include "clients/names.h"

namespace aftertrace::analysis {
namespace {

std::string group_key(CostGroup group, const Summary& summary, const CostRow& row) {
    switch (group) {
        case CostGroup::Day:
            return format_local(row.time, "%Y-%m-%d");
        case CostGroup::Project:
            return summary.project;
        case CostGroup::Model:
            return row.model;
        case CostGroup::Session:
            return summary.id;
        case CostGroup::Client:
            return clients::shown_id(summary.client);
        case CostGroup::Agent:
            break;
    }
    return row.agent;
}

}  // namespace

CostBreakdown cost_by(std::span<const Summary> summaries, CostGroup group, const Scope& scope) {
    CostBreakdown breakdown;
    std::map<std::string, CostBreakdown::Row> rows;
    for (const Summary& summary : summaries) {
        for (const CostRow& spent : summary.cost.rows) {
            if (!scope.includes(spent.time) || !scope.includes(summary)) {
                continue;
            }
            CostBreakdown::Row& row = rows[group_key(group, summary, spent)];
            row.tokens += spent.tokens;
            row.usd += spent.usd;
            breakdown.tokens += spent.tokens;
            breakdown.usd += spent.usd;
            breakdown.complete = breakdown.complete && summary.cost.complete;
            const auto& unpriced = summary.cost.unpriced_models;
            if (std::binary_search(unpriced.begin(), unpriced.end(), spent.model)) {
                add_once(breakdown.unpriced_models, spent.model);
            }
        }
    }
    for (auto& [key, row] : rows) {
        row.key = key;
        breakdown.rows.push_back(std::move(row));
    }
    if (group != CostGroup::Day) {
        std::stable_sort(breakdown.rows.begin(), breakdown.rows.end(),
                         [](const auto& a, const auto& b) { return a.usd > b.usd; });
    }
    return breakdown;
}

}  // namespace aftertrace::analysis

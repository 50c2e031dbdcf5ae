#include "report/json/cost_json.h"

#include "report/json/session_json.h"

namespace aftertrace::report {

json::Value cost_json(const analysis::CostBreakdown& breakdown, analysis::CostGroup group) {
    const auto row_json = [](const analysis::CostBreakdown::Row& row) {
        return json::Object{{"key", row.key}, {"cost_usd", row.usd}, {"tokens", tokens_json(row.tokens)}};
    };
    return json::Object{{"by", name_of(group)},
                        {"total_usd", breakdown.usd},
                        {"cost_complete", breakdown.complete},
                        {"tokens", tokens_json(breakdown.tokens)},
                        {"unpriced_models", json::array_of(breakdown.unpriced_models)},
                        {"rows", json::array_of(breakdown.rows, row_json)}};
}

}  // namespace aftertrace::report

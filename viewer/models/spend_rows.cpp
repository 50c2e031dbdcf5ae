#include "models/spend_rows.h"

#include "report/text/units.h"

namespace aftertrace::viewer {

Columns spend_columns(const char* by) {
    return {{by, nullptr},
            {"In", "00.0M", true, true},
            {"Out", "00.0M", true, true},
            {"Cache write", "00.0M", true, true},
            {"Cache read", "00.0M", true, true},
            {"Cost", "$00000.00", true}};
}

RowsPtr spend_rows(const analysis::CostBreakdown& spend, analysis::Billing billing) {
    auto rows = std::make_shared<ListedRows>();
    for (const analysis::CostBreakdown::Row& row : spend.rows) {
        const session::Tokens& tokens = row.tokens;
        const auto count = [](std::int64_t number) { return muted(compact_number(number)); };
        rows->add(
            {.cells = {{.text = line_of(row.key), .share = spend.usd > 0 ? row.usd / spend.usd : 0, .is_path = true},
                       count(tokens.input),
                       count(tokens.output),
                       count(tokens.cache_write_5m + tokens.cache_write_1h),
                       count(tokens.cache_read),
                       {text_of(report::dollars(row.usd, billing))}},
             .tooltip =
                 line_of(row.key) +
                 text_of(fmt::format("\n{} in, {} out\ncache: {} written for 5 min, {} for 1 h, {} read", tokens.input,
                                     tokens.output, tokens.cache_write_5m, tokens.cache_write_1h, tokens.cache_read))});
    }
    return rows;
}

}  // namespace aftertrace::viewer

#include <algorithm>

#include "base/text.h"
#include "cli/answers.h"
#include "queries/spend.h"
#include "report/json/cost_json.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

using analysis::CostBreakdown;
using analysis::CostGroup;

void print_table(const CostBreakdown& breakdown, CostGroup group, analysis::Billing billing) {
    constexpr std::array kTitles{"DAY", "PROJECT", "MODEL", "SESSION", "AGENT", "CLIENT"};
    static_assert(kTitles.size() == kEnumNames<CostGroup>.size());
    report::Table table({{kTitles.at(static_cast<std::size_t>(group))},
                         {.title = "INPUT", .right_aligned = true, .drop_order = 3},
                         {.title = "OUTPUT", .right_aligned = true, .drop_order = 4},
                         {.title = "CACHE WRITE", .right_aligned = true, .drop_order = 2},
                         {.title = "CACHE READ", .right_aligned = true, .drop_order = 1},
                         {.title = "COST", .right_aligned = true}});
    const auto add = [&table](report::Table::Cell key, const session::Tokens& tokens, std::string cost) {
        const auto count = [](std::int64_t number) { return report::grouped(static_cast<std::uint64_t>(number)); };
        const report::Tone tone = key.tone;
        table.add({std::move(key),
                   count(tokens.input),
                   count(tokens.output),
                   count(tokens.cache_write_5m + tokens.cache_write_1h),
                   count(tokens.cache_read),
                   {std::move(cost), tone}});
    };
    for (const CostBreakdown::Row& row : breakdown.rows) {
        const auto& unpriced = breakdown.unpriced_models;
        const bool priced = group != CostGroup::Model || !std::binary_search(unpriced.begin(), unpriced.end(), row.key);
        add(row.key, row.tokens, priced ? report::dollars(row.usd, billing) : "no price");
    }
    add({"total", report::Tone::Strong}, breakdown.tokens,
        (breakdown.complete ? "" : "at least ") + report::dollars(breakdown.usd, billing));
    print(table.render(terminal()));
    if (!breakdown.unpriced_models.empty()) {
        print(terminal().paint(
            fmt::format("\nNo price for {}. Add one to prices.toml.\n", join(breakdown.unpriced_models, ", ")),
            report::Tone::Warning));
    }
}

Result<int> run_cost(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const library::Library library, open_library());
    ASSIGN_OR_RETURN(const queries::Selection selection, selection_from(arguments, library));
    const CostGroup group = from_name<CostGroup>(arguments.value("--by")).value_or(CostGroup::Day);
    const CostBreakdown breakdown = queries::spend(library, selection, group);
    if (arguments.has("--json")) {
        print_json(report::cost_json(breakdown, group));
    } else if (breakdown.rows.empty()) {
        print_nothing("No usage is known for these sessions.", library);
    } else {
        print_table(breakdown, group, billing_for_display(library.locations()));
    }
    return kSuccess;
}

}  // namespace

Command cost_command() {
    const auto& groups = kEnumNames<CostGroup>;
    return {.name = "cost",
            .summary = "Add up spend by day, project, model, session, agent or client",
            .details =
                "Costs are list prices for the recorded tokens, not a bill.\n\nExample: aftertrace cost --by model "
                "--since 7d",
            .options = with_scope_options({session_option("all"),
                                           session_filter_option(),
                                           {.name = "--by",
                                            .value = "GROUP",
                                            .help = "What a row is; by default a day",
                                            .choices = {groups.begin(), groups.end()}}}),
            .run = run_cost,
            .paged = true};
}

}  // namespace aftertrace::cli

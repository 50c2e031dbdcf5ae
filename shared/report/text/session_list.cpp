#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/text/answer_text.h"
#include "report/text/session_text.h"
#include "report/text/units.h"

namespace aftertrace::report {
namespace {

constexpr std::size_t kProjectColumns = 20;

std::string title_with_remarks(const analysis::Summary& summary, Millis moment) {
    std::vector<std::string> remarks;
    const auto remark = [&remarks](bool applies, std::string text) {
        if (applies) {
            remarks.push_back(std::move(text));
        }
    };
    remark(!summary.client.empty(), summary.client);
    remark(summary.is_live(moment), "live");
    remark(summary.is_run, "run");
    remark(!summary.forked_from.empty(), "fork");
    remark(summary.imported && summary.problem.empty(), "imported");
    remark(summary.gaps > 0, counted(summary.gaps, "gap"));
    remark(!summary.problem.empty(), "unreadable");
    const std::string title = summary.title.empty() ? "(no prompt)" : summary.title;
    return remarks.empty() ? title : fmt::format("[{}] {}", join(remarks, ", "), title);
}

Table::Cell count_cell(std::uint64_t count, Tone tone) {
    return {grouped(count), count == 0 ? Tone::Dim : tone};
}

}  // namespace

std::string session_list(std::span<const analysis::Summary> summaries, const TextStyle& style) {
    Table table({{.title = "SESSION"},
                 {.title = "LAST ACTIVE", .drop_order = 5},
                 {.title = "PROJECT", .drop_order = 4},
                 {.title = "CALLS", .right_aligned = true, .drop_order = 2},
                 {.title = "FAILED", .right_aligned = true, .drop_order = 6},
                 {.title = "DENIED", .right_aligned = true, .drop_order = 1},
                 {.title = "HEALTH", .right_aligned = true, .drop_order = 3},
                 {.title = "COST", .right_aligned = true, .drop_order = 7},
                 {.title = "WORST FINDING", .drop_order = 8},
                 {.title = "TITLE"}});
    const Millis moment = now();
    for (const analysis::Summary& summary : summaries) {
        const rules::Finding& worst = summary.worst;
        table.add({std::string(short_id(summary.id)),
                   summary.last_activity == 0 ? "unknown" : format_local(summary.last_activity, "%Y-%m-%d %H:%M"),
                   one_line(file_name_of(summary.cwd), kProjectColumns), grouped(summary.tally.calls),
                   count_cell(summary.tally.failed, Tone::Bad), count_cell(summary.tally.denied, Tone::Warning),
                   std::to_string(summary.tally.health()), cost_text(summary.cost, style.billing),
                   worst.rule.empty() ? Table::Cell("-", Tone::Dim)
                                      : Table::Cell(worst_finding_text(summary), tone_of(worst.severity)),
                   title_with_remarks(summary, moment)});
    }
    return table.render(style.terminal);
}

}  // namespace aftertrace::report

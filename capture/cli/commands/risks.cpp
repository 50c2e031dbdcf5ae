#include <set>

#include "cli/answers.h"
#include "queries/findings.h"
#include "report/json/answer_json.h"
#include "report/text/answer_text.h"
#include "report/text/finding_text.h"
#include "report/text/units.h"
#include "report/text/wrap.h"
#include "rules/exceptions.h"

namespace aftertrace::cli {
namespace {

class FindingPrinter {
public:
    explicit FindingPrinter(const store::Resolutions& resolutions) : resolutions_(resolutions) {}

    void print_group(const analysis::FindingGroup& group) {
        constexpr std::size_t kMaxDetails = 3;
        const analysis::FindingRow& latest = group.latest();
        const report::Tone tone = latest.is_open() ? report::tone_of(latest.finding.severity) : report::Tone::Dim;
        std::string text = heading_of(latest.origin, painted(report::group_headline(group), tone));
        std::set<std::string> details;
        for (const analysis::FindingRow& row : group.rows) {
            if (details.insert(report::finding_detail(row.finding)).second && details.size() <= kMaxDetails) {
                text += wrapped_lines(report::finding_text(row.finding));
            }
        }
        if (details.size() > kMaxDetails) {
            text += wrapped_lines(fmt::format("and {} more; --all lists them", details.size() - kMaxDetails));
        }
        text += detail_line(report::origin_text(latest.origin));
        print(text + (latest.is_open() ? how_to_close(group) : how_it_was_closed(latest)) + "\n");
    }

private:
    std::string how_to_close(const analysis::FindingGroup& group) {
        std::string text = fmt::format("To close: aftertrace resolve {} --as reviewed", group.id());
        const std::string lines = rules::exception_lines(group.latest().finding);
        if (!lines.empty() && exceptions_shown_.insert(lines).second) {
            text += "\nTo allow it for good, add to rules.toml:\n" + report::indented_block(lines, 2);
        }
        return terminal().paint(report::indented_block(text, 4), report::Tone::Dim);
    }

    std::string how_it_was_closed(const analysis::FindingRow& row) const {
        const store::Resolution* closed = resolutions_.latest(store::Subject::Finding, row.id);
        if (closed == nullptr) {
            return "";
        }
        return wrapped_lines(fmt::format("{} was reviewed on {}{}{}", row.id, report::date_and_time(closed->time),
                                         closed->note.empty() ? "" : ": ", closed->note));
    }

    const store::Resolutions& resolutions_;
    std::set<std::string> exceptions_shown_;
};

void print_findings(queries::Findings found, bool unfolded, const library::Snapshot& snapshot) {
    const std::size_t reviewed =
        unfolded ? 0 : std::erase_if(found.rows, [](const analysis::FindingRow& row) { return !row.is_open(); });
    if (found.rows.empty() && reviewed == 0) {
        print_nothing(found.filtered_out == 0 ? "The rules flag nothing." : "No finding passes the filters.", snapshot);
    } else if (found.rows.empty()) {
        print("No finding is open.\n");
    }
    FindingPrinter printer(snapshot.resolutions());
    if (unfolded) {
        for (const analysis::FindingRow& row : found.rows) {
            printer.print_group({{row}});
        }
    } else {
        for (const analysis::FindingGroup& group : analysis::group_findings(found.rows)) {
            printer.print_group(group);
        }
    }
    if (reviewed > 0) {
        print_note(fmt::format("{} reviewed; --all lists them.", report::counted(reviewed, "finding")));
    }
    if (found.filtered_out > 0) {
        print_note(fmt::format("The filters left out {}.", report::counted(found.filtered_out, "finding")));
    }
}

Result<int> run_risks(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto snapshot, open_library());
    ASSIGN_OR_RETURN(const auto selection, selection_from(arguments, snapshot));
    const queries::FindingFilter filter{
        from_name<rules::Severity>(arguments.value("--min-severity")).value_or(rules::Severity::None),
        arguments.value("--rule", "*")};
    RETURN_IF_ERROR(queries::check_rule_exists(filter.rule, snapshot.rules()));
    queries::Findings found = take_answer(queries::findings(snapshot, selection, filter));
    if (arguments.has("--json")) {
        print_json(json::array_of(found.rows, report::finding_json));
    } else {
        print_findings(std::move(found), arguments.has("--all"), snapshot);
    }
    return kSuccess;
}

}  // namespace

Command risks_command() {
    return {.name = "risks",
            .summary = "List what the rules flag as dangerous, gravest first",
            .details =
                "Today's rules, with your rules.toml laid over them, are applied to every session, old ones included. "
                "Repeats of one thing are one entry, and `resolve` closes it. The exit status is 0 whatever is found; "
                "`check` is the gate.\n\n"
                "  aftertrace risks --min-severity high --since monday",
            .options = with_scope_options(
                {session_option("all"),
                 session_filter_option(),
                 {.name = "--min-severity",
                  .value = "LEVEL",
                  .help = "Leave out milder findings",
                  .choices = {"low", "medium", "high", "critical"}},
                 {.name = "--rule", .value = "RULE", .help = "Only this rule's id, or a glob of ids"},
                 {.name = "--all", .help = "List every repeat, and what was reviewed"}}),
            .run = run_risks,
            .paged = true};
}

}  // namespace aftertrace::cli

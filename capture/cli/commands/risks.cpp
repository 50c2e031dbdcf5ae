#include "base/glob.h"
#include "cli/answers.h"
#include "report/json/answer_json.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

void print_finding(const analysis::FindingRow& flagged) {
    const rules::Finding& finding = flagged.finding;
    const std::string_view outcome = report::outcome_remark(flagged.origin);
    const std::string headline =
        fmt::format("{}  {}{}", painted(name_of(finding.severity), report::tone_of(finding.severity)),
                    painted(finding.rule), outcome.empty() ? "" : fmt::format(" ({})", outcome));
    print(heading_of(flagged.origin, headline) + detail_line(report::finding_text(finding)) +
          detail_line(report::origin_text(flagged.origin)));
}

Result<int> run_risks(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto library, open_library());
    ASSIGN_OR_RETURN(const auto selection, selection_from(arguments, library));
    auto findings = take_answer(queries::findings(library, selection));
    const auto mildest = from_name<rules::Severity>(arguments.value("--min-severity")).value_or(rules::Severity::None);
    const std::string rule = arguments.value("--rule", "*");
    RETURN_IF_ERROR(check_rule_exists(rule, library));
    const std::size_t left_out = std::erase_if(findings, [&](const analysis::FindingRow& flagged) {
        return flagged.finding.severity < mildest || !glob_matches(rule, flagged.finding.rule);
    });
    if (arguments.has("--json")) {
        print_json(json::array_of(findings, report::finding_json));
        return kSuccess;
    }
    if (findings.empty()) {
        print_nothing(left_out == 0 ? "The rules flag nothing." : "No finding passes the filters.", library);
    }
    for (const analysis::FindingRow& flagged : findings) {
        print_finding(flagged);
    }
    print_note(left_out == 0 ? "" : fmt::format("The filters left out {}.", report::counted(left_out, "finding")));
    return kSuccess;
}

}  // namespace

Command risks_command() {
    return {.name = "risks",
            .summary = "List what the rules flag as dangerous, gravest first",
            .details =
                "Today's rules, with your rules.toml laid over them, are applied to every session, old ones included. "
                "The exit status is 0 whatever is found; to gate on findings, use check --max-severity.\n\n"
                "  aftertrace risks --min-severity high --since monday",
            .options = with_scope_options(
                {session_option("all"),
                 session_filter_option(),
                 {.name = "--min-severity",
                  .value = "LEVEL",
                  .help = "Leave out milder findings",
                  .choices = {"low", "medium", "high", "critical"}},
                 {.name = "--rule", .value = "RULE", .help = "Only this rule's id, or a glob of ids"}}),
            .run = run_risks};
}

}  // namespace aftertrace::cli

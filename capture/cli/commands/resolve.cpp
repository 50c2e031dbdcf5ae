#include "cli/answers.h"
#include "queries/triage.h"
#include "report/json/answer_json.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

void print_resolved(const queries::Resolved& resolved) {
    for (const analysis::SecretFlow& flow : resolved.secrets) {
        print(fmt::format("{}: {}\n", name_of(flow.status), painted(report::secret_title(flow))));
    }
    for (const analysis::FindingGroup& group : analysis::group_findings(resolved.findings)) {
        const analysis::FindingRow& row = group.latest();
        print(fmt::format("{}: {} {} in session {}, {}\n", name_of(row.status), name_of(row.finding.severity),
                          painted(row.finding.rule), painted(report::short_id(row.origin.session)),
                          report::counted(group.rows.size(), "finding")));
    }
    if (resolved.unchanged > 0) {
        print_note(fmt::format("{} had that status already.", report::grouped(resolved.unchanged)));
    } else if (resolved.findings.empty() && resolved.secrets.empty()) {
        print("There is nothing to resolve.\n");
    }
}

Result<int> run_resolve(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto snapshot, open_library());
    const queries::ResolveRequest request{
        arguments.values("WHAT"), *from_name<queries::ResolveAs>(arguments.value("--as")), arguments.value("--note")};
    ASSIGN_OR_RETURN(const queries::Resolved resolved, queries::resolve(snapshot, request));
    if (arguments.has("--json")) {
        print_json(json::Object{{"findings", json::array_of(resolved.findings, report::finding_json)},
                                {"secrets", json::array_of(resolved.secrets, report::secret_json)},
                                {"unchanged", resolved.unchanged}});
    } else {
        print_resolved(resolved);
    }
    return kSuccess;
}

}  // namespace

Command resolve_command() {
    const auto& statuses = kEnumNames<queries::ResolveAs>;
    return {.name = "resolve",
            .summary = "Close findings and secrets that you have dealt with, or reopen them",
            .details =
                "A finding can be reviewed; a secret can be rotated, or not-secret, which also ends its redaction. A "
                "session stands for all that it has so far, and not for what it does next. This is a person's act: it "
                "is signed, and refused from inside an agent.\n\n"
                "  aftertrace resolve g-5d41402abc --as reviewed --note 'my own scratch folder'\n"
                "  aftertrace resolve API_TOKEN --as rotated",
            .options = {{.name = "WHAT",
                         .help = "A finding's id or group, a secret's fingerprint or name, or a session",
                         .required = true,
                         .repeats = true},
                        {.name = "--as",
                         .value = "STATUS",
                         .help = "The new status",
                         .choices = {statuses.begin(), statuses.end()},
                         .required = true},
                        {.name = "--note", .value = "TEXT", .help = "Why, for whoever looks later"},
                        json_option()},
            .run = run_resolve};
}

}  // namespace aftertrace::cli

#include "base/text.h"
#include "base/unicode.h"
#include "cli/answers.h"
#include "report/json/gate_json.h"
#include "report/text/gate_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

std::vector<Option> gate_options() {
    return {{.name = "--cost-ceiling", .value = "USD", .help = "The most that one session may cost (5.00)"},
            {.name = "--max-tool-fail-rate", .value = "PERCENT", .help = "The highest fail rate (15)"},
            {.name = "--health-floor", .value = "N", .help = "The lowest health (70)"},
            {.name = "--max-severity",
             .value = "LEVEL",
             .help = "The gravest open finding allowed: none, low, medium, high (the default) or critical"},
            {.name = "--range",
             .value = "RANGE",
             .help = "Which sessions, with no ID: latest, today or all; --since and --until imply all"},
            {.name = "--billing-mode", .value = "MODE", .help = "per_token, or subscription to leave cost ungated"},
            {.name = "--require-session", .help = "Make it a breach when there is no session to check"}};
}

Result<analysis::Gate> gate_from(const Arguments& arguments) {
    ASSIGN_OR_RETURN(analysis::Gate gate, queries::load_gate(Locations::from_environment()));
    // A span of time asks about all that it holds.
    if (arguments.has("--since") || arguments.has("--until")) {
        gate.range = analysis::GateRange::All;
    }
    for (const Option& option : gate_options()) {
        if (!arguments.has(option.name)) {
            continue;
        }
        const std::string key = replace_all(option.name.substr(2), "-", "_");
        if (const Status set = gate.set(key, option.value.empty() ? "true" : arguments.value(option.name)); !set) {
            return fail("{}: {}", option.name, set.error().message);
        }
    }
    return gate;
}

Result<queries::Selection> sessions_to_check(const Arguments& arguments, const library::Snapshot& snapshot) {
    ASSIGN_OR_RETURN(queries::Selection selection, selection_from(arguments, snapshot));
    const std::string& project = selection.scope.project;
    if (!project.empty() && snapshot.summaries_in({.project = project}).empty() && !stamp_of(project).exists()) {
        return fail("--project: there is no folder {}, and no session began in one", project);
    }
    return selection;
}

/// With nothing to check it names the store, so that a wrong one does not pass unnoticed.
std::string conclusion(const queries::GateResult& result, const Arguments& arguments,
                       const library::Snapshot& snapshot) {
    std::string text = report::verdict_text(result);
    if (result.sessions.empty()) {
        const std::string project = arguments.has("--project") ? " for --project " + arguments.value("--project") : "";
        text += fmt::format("{}; {} holds {}", project, snapshot.locations().store,
                            report::counted(snapshot.summaries().size(), "session"));
    }
    const std::string word = result.verdict == queries::Verdict::Passed ? terminal().paint("PASS", report::Tone::Good)
                                                                        : terminal().paint("FAIL", report::Tone::Bad);
    return fmt::format("{}: {}\n", word, terminal_safe(text));
}

Result<int> run_check(const Arguments& arguments) {
    ASSIGN_OR_RETURN(analysis::Gate gate, gate_from(arguments));
    ASSIGN_OR_RETURN(const auto snapshot, open_library());
    ASSIGN_OR_RETURN(queries::Selection selection, sessions_to_check(arguments, snapshot));
    if (arguments.value("ID") == "latest") {
        selection.sessions.clear();
        gate.range = analysis::GateRange::Latest;
    }
    const queries::GateResult result = queries::check_gate(snapshot, gate, selection);
    if (arguments.has("--json")) {
        print_json(report::gate_json(result));
    } else {
        print(report::gate_sessions_text(result, terminal()) + conclusion(result, arguments, snapshot));
    }
    for (const queries::SessionVerdict& judged : result.sessions) {
        if (result.verdict == queries::Verdict::Unjudged && judged.verdict == queries::Verdict::Unjudged) {
            return fail("cannot check session {}, because {}", judged.summary.id, judged.reason);
        }
    }
    return result.verdict == queries::Verdict::Passed ? kSuccess : kBreach;
}

}  // namespace

Command check_command() {
    std::vector<Option> options = gate_options();
    options.insert(options.begin(), session_option("those in --range"));
    return {.name = "check",
            .summary = "Gate sessions on cost, failure rate, health and open findings",
            .details =
                "Limits come from [gate] in config.toml; the options override them. A limit is breached when it is\n"
                "passed, not when it is met. Exits 1 on a breach, and 2 if a session cannot be judged.\n\n"
                "Example: aftertrace check --range today --max-severity medium",
            .options = with_scope_options(std::move(options)),
            .run = run_check};
}

}  // namespace aftertrace::cli

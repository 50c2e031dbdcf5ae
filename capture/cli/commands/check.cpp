#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "cli/reading.h"
#include "config/guard.h"
#include "config/main_file.h"
#include "evidence/settings.h"
#include "redact/check_config.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

using analysis::GateCheck;
using analysis::Summary;
using report::Tone;

std::vector<Option> gate_options() {
    return {{.name = "--cost-ceiling", .value = "USD", .help = "The most that one session may cost (5.00)"},
            {.name = "--max-tool-fail-rate", .value = "PERCENT", .help = "The highest fail rate (15)"},
            {.name = "--health-floor", .value = "N", .help = "The lowest health (70)"},
            {.name = "--max-severity",
             .value = "LEVEL",
             .help = "The gravest finding allowed: none, low, medium, high or critical"},
            {.name = "--range",
             .value = "RANGE",
             .help = "Which sessions, with no ID: latest, today or all; --since and --until imply all"},
            {.name = "--billing-mode", .value = "MODE", .help = "per_token, or subscription to leave cost ungated"}};
}

/// A mistake outside [gate] can mean that sessions were recorded without the user's patterns or guard.
Status check_other_sections(const Locations& locations) {
    ASSIGN_OR_RETURN(const config::Node root, config::load_main_file(locations));
    RETURN_IF_ERROR(config::hold_time(root));
    RETURN_IF_ERROR(evidence::signer_settings(root));
    return redact::check_config(root);
}

Result<analysis::Gate> gate_from(const Arguments& arguments) {
    RETURN_IF_ERROR(check_other_sections(Locations::from_environment()));
    ASSIGN_OR_RETURN(analysis::Gate gate, analysis::Gate::load(Locations::from_environment()));
    for (const Option& option : gate_options()) {
        if (!arguments.has(option.name)) {
            continue;
        }
        const std::string key = replace_all(option.name.substr(2), "-", "_");
        const config::Node flag{.type = config::Node::Type::Text, .key = key, .scalar = arguments.value(option.name)};
        if (const Status applied = gate.apply({.children = {flag}}); !applied) {
            return fail("{}{}", option.name, applied.error().message.substr(key.size()));
        }
    }
    return gate;
}

/// A run has no calls or cost of its own: they belong to the Claude Code sessions inside it.
std::vector<Summary> with_sessions_inside(const library::Library& library, Summary summary) {
    std::vector<Summary> sessions = library.sessions_within(summary.id);
    sessions.push_back(std::move(summary));
    return sessions;
}

Result<std::vector<Summary>> sessions_to_check(const Arguments& arguments, const library::Library& library,
                                               analysis::GateRange range) {
    if (arguments.has("ID")) {
        ASSIGN_OR_RETURN(Summary named, library.find(arguments.value("ID")));
        return with_sessions_inside(library, std::move(named));
    }
    ASSIGN_OR_RETURN(analysis::Scope scope, scope_from(arguments));
    if (!scope.project.empty() && library.summaries_in({.project = scope.project}).empty() &&
        !stamp_of(scope.project).exists()) {
        return fail("--project: there is no folder {}, and no session began in one", scope.project);
    }
    // A span of time asks about all that it holds.
    if ((arguments.has("--since") || arguments.has("--until")) && !arguments.has("--range")) {
        range = analysis::GateRange::All;
    }
    if (range == analysis::GateRange::Today) {
        scope.since = std::max(scope.since, start_of_local_day(now()));
    }
    std::vector<Summary> chosen = library.summaries_in(scope);
    // A log that cannot be read has no time, so it might be any of the sessions asked for.
    for (const Summary& summary : library.summaries()) {
        if (!summary.problem.empty() && summary.last_activity == 0) {
            return std::vector{summary};
        }
    }
    if (range == analysis::GateRange::Latest && chosen.size() > 1) {
        return with_sessions_inside(library, chosen.front());
    }
    return chosen;
}

json::Value breach_json(const Summary& summary, const GateCheck& check) {
    const auto figure = [&check](double number) {
        return check.key == analysis::GateKey::MaxSeverity ? json::Value(name_of(static_cast<rules::Severity>(number)))
                                                           : number;
    };
    return json::Object{{"session", summary.id},
                        {"gate", name_of(check.key)},
                        {"value", figure(check.value)},
                        {"limit", figure(check.limit)}};
}

std::string verdict_text(const Summary& summary, const std::vector<GateCheck>& checks, const analysis::Gate& gate) {
    report::Table table({{}, {}});
    for (const GateCheck& check : checks) {
        table.add({check.breached  ? report::Table::Cell("BREACH", Tone::Bad)
                   : check.applies ? report::Table::Cell("ok", Tone::Good)
                                   : report::Table::Cell("-", Tone::Dim),
                   report::gate_text(check, summary, gate.billing)});
    }
    if (!gate.max_severity && summary.worst.severity >= rules::Severity::High) {
        table.add(
            {{"note", Tone::Warning},
             fmt::format("worst finding {}, not gated without max_severity", report::worst_finding_text(summary))});
    }
    if (summary.gaps > 0) {
        table.add({{"note", Tone::Warning}, fmt::format("the record has {}", report::counted(summary.gaps, "gap"))});
    }
    const std::string heading = fmt::format("{}  {}", report::short_id(summary.id), one_line(summary.title, 70));
    return terminal().paint(heading, Tone::Strong) + "\n" + table.render({.colour = terminal().colour}, "  ") + "\n";
}

/// It names the store, so that a wrong one does not pass unnoticed.
std::string nothing_to_check(const Arguments& arguments, const library::Library& library) {
    const std::string project = arguments.has("--project") ? " for --project " + arguments.value("--project") : "";
    return terminal_safe(fmt::format(": no session to check{}; {} holds {}\n", project, library.locations().store,
                                     report::counted(library.summaries().size(), "session")));
}

Result<int> run_check(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const analysis::Gate gate, gate_from(arguments));
    ASSIGN_OR_RETURN(const library::Library library, open_library());
    ASSIGN_OR_RETURN(const std::vector<Summary> sessions, sessions_to_check(arguments, library, gate.range));
    json::Array breaches;
    std::string text;
    std::uint64_t failing = 0;
    for (const Summary& summary : sessions) {
        if (!summary.problem.empty()) {
            return fail("cannot check session {}, because its log cannot be read to the end", summary.id);
        }
        const std::vector<GateCheck> checks = check_gate(summary, gate);
        const std::size_t before = breaches.size();
        for (const GateCheck& check : checks) {
            if (check.breached) {
                breaches.push_back(breach_json(summary, check));
            }
        }
        failing += breaches.size() > before ? 1U : 0U;
        text += verdict_text(summary, checks, gate);
    }
    if (arguments.has("--json")) {
        print_json(json::Object{{"ok", failing == 0}, {"checked", sessions.size()}, {"breaches", breaches}});
    } else if (failing > 0) {
        print(text + terminal().paint("FAIL", Tone::Bad) +
              fmt::format(": {} of {} breached the gate\n", failing, report::counted(sessions.size(), "session")));
    } else {
        print(text + terminal().paint("PASS", Tone::Good) +
              (sessions.empty() ? nothing_to_check(arguments, library)
                                : fmt::format(": {} within the gate\n", report::counted(sessions.size(), "session"))));
    }
    return failing == 0 ? kSuccess : kBreach;
}

}  // namespace

Command check_command() {
    std::vector<Option> options = gate_options();
    options.insert(options.begin(), session_option("those in --range"));
    return {.name = "check",
            .summary = "Gate sessions on cost, failure rate, health and findings",
            .details =
                "Limits come from [gate] in config.toml; the options override them. A limit is breached when it is\n"
                "passed, not when it is met. Exits 1 on a breach.\n\n"
                "Example: aftertrace check --range today --max-severity medium",
            .options = with_scope_options(std::move(options)),
            .run = run_check};
}

}  // namespace aftertrace::cli

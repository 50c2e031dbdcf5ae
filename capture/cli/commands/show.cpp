#include "cli/reading.h"
#include "report/json/session_json.h"
#include "report/text/session_text.h"

namespace aftertrace::cli {
namespace {

using session::Index;

/// Call ids share their beginnings, so any part of one will do.
Result<Index> choose_call(const session::Session& session, const std::string& part) {
    if (const Index exact = find_call(session, part); exact != session::kNone) {
        return exact;
    }
    std::vector<Index> matches;
    for (Index index = 0; index < session.calls.size(); ++index) {
        if (session.calls[index].id.find(part) != std::string::npos) {
            matches.push_back(index);
        }
    }
    if (matches.size() != 1) {
        return fail("{} call of session {} has \"{}\" in its id", matches.empty() ? "no" : "more than one", session.id,
                    part);
    }
    return matches[0];
}

void print_as_json(const analysis::AnalyzedSession& analyzed, const analysis::Summary& summary,
                   const library::Bodies& bodies, const std::vector<Index>& calls) {
    const session::Session& session = analyzed.session;
    json::Value shown = json::Object{{"session", report::summary_json(summary)}};
    shown.set("calls", json::array_of(calls, [&](Index call) {
                  return report::call_json(analyzed, call, bodies.detail(session.calls[call]));
              }));
    shown.set("prompts", report::words_json(session, session.prompts, bodies));
    shown.set("messages", report::words_json(session, session.messages, bodies));
    shown.set("marks", report::marks_json(session));
    print_json(shown);
}

Result<int> run_show(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const library::Library library, open_library());
    ASSIGN_OR_RETURN(const analysis::Summary listed, library.find(arguments.value("ID", "latest")));
    ASSIGN_OR_RETURN(const analysis::AnalyzedPtr analyzed, library.analyze(listed.id));
    ASSIGN_OR_RETURN(const library::Bodies bodies, library::Bodies::open(*library.store(), analyzed->session));
    const analysis::Summary summary = summary_of(*analyzed, library.prices());
    std::optional<Index> call;
    if (arguments.has("--call")) {
        ASSIGN_OR_RETURN(call, choose_call(analyzed->session, arguments.value("--call")));
    }
    if (arguments.has("--json")) {
        print_as_json(*analyzed, summary, bodies, call ? std::vector{*call} : calls_in_order(analyzed->session));
    } else if (call) {
        print(report::call_in_full(*analyzed, *call, bodies, terminal()));
    } else {
        print(report::session_story(*analyzed, summary, library.sessions_within(summary.id), bodies,
                                    {terminal(), billing_for_display(library.locations())}, arguments.has("--ids")));
    }
    return summary.problem.empty() ? kSuccess : kError;
}

}  // namespace

Command show_command() {
    return {.name = "show",
            .summary = "Tell one session's story: each prompt, then its calls",
            .details = "Examples:\n  aftertrace show latest\n  aftertrace show 989f --call toolu_01f3c6",
            .options = {session_option("the latest"),
                        {.name = "--call", .value = "CALL", .help = "Print one call in full, by any part of its id"},
                        {.name = "--ids", .help = "Give each call's id"},
                        json_option()},
            .run = run_show};
}

}  // namespace aftertrace::cli

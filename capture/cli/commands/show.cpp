#include "cli/reading.h"
#include "queries/find_call.h"
#include "report/json/session_json.h"
#include "report/text/call_facts.h"
#include "report/text/session_text.h"

namespace aftertrace::cli {
namespace {

/// Without --call, its `call` is kNone.
Result<queries::FoundCall> subject_of_show(const Arguments& arguments, const library::Snapshot& snapshot) {
    ASSIGN_OR_RETURN(const analysis::Summary listed, snapshot.find(arguments.value("ID", "latest")));
    if (arguments.has("--call")) {
        return queries::find_call(snapshot, arguments.value("--call"), arguments.has("ID") ? listed.id : "");
    }
    ASSIGN_OR_RETURN(analysis::AnalyzedPtr analyzed, snapshot.analyze(listed.id));
    return queries::FoundCall{std::move(analyzed)};
}

Result<int> run_show(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto snapshot, open_library());
    ASSIGN_OR_RETURN(const queries::FoundCall subject, subject_of_show(arguments, snapshot));
    const analysis::AnalyzedSession& analyzed = *subject.analyzed;
    ASSIGN_OR_RETURN(const library::Bodies bodies, snapshot.bodies(analyzed.session));
    const queries::Story story = queries::story(snapshot, analyzed, bodies, {subject.call, arguments.has("--failed")});
    if (arguments.has("--json")) {
        print_json(report::story_json(analyzed, story, bodies));
    } else if (subject.call != session::kNone) {
        print(report::call_in_full(queries::call_detail(analyzed, bodies, subject.call), terminal()));
    } else {
        const report::TextStyle style{.terminal = terminal(),
                                      .billing = billing_for_display(snapshot.locations()),
                                      .with_ids = arguments.has("--ids") || arguments.has("--failed"),
                                      .full = arguments.has("--full")};
        print(report::session_story(analyzed, story, bodies, style));
    }
    return story.summary.problem.empty() ? kSuccess : kError;
}

}  // namespace

Command show_command() {
    return {
        .name = "show",
        .summary = "Tell one session's story: each prompt, then its calls",
        .details = "Examples:\n  aftertrace show latest --failed\n  aftertrace show --call 7Kq2f3c6",
        .options = {session_option("the latest"),
                    {.name = "--call",
                     .value = "CALL",
                     .help = "Print one call in full, by any part of its id; without ID, from any session"},
                    {.name = "--failed", .help = "Only calls that failed or were denied, and test runs that failed"},
                    {.name = "--full", .help = "Whole prompts, replies, inputs and outputs"},
                    {.name = "--ids", .help = "Give each call's id"},
                    json_option()},
        .run = run_show,
        .paged = true};
}

}  // namespace aftertrace::cli

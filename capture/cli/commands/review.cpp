#include "queries/review.h"

#include "cli/answers.h"
#include "report/json/review_json.h"
#include "report/text/review_text.h"

namespace aftertrace::cli {
namespace {

/// With neither an ID nor a span of time: the latest session that did something.
Result<queries::Selection> sessions_to_review(const Arguments& arguments, const library::Snapshot& snapshot) {
    ASSIGN_OR_RETURN(queries::Selection selection, selection_from(arguments, snapshot));
    if (selection.sessions.empty() && !arguments.has("--since") && !arguments.has("--until")) {
        if (const auto latest = queries::latest_worked_session(snapshot, selection.scope)) {
            selection.sessions = {*latest};
        }
    }
    return selection;
}

Result<int> run_review(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto snapshot, open_library());
    ASSIGN_OR_RETURN(const queries::Selection selection, sessions_to_review(arguments, snapshot));
    const std::vector<queries::Review> reviews = take_answer(queries::review(snapshot, selection));
    if (arguments.has("--json")) {
        print_json(json::array_of(reviews, report::review_json));
        return kSuccess;
    }
    if (reviews.empty()) {
        print_nothing("No session matches.", snapshot);
    }
    const report::TextStyle style{
        .terminal = terminal(), .billing = billing_for_display(snapshot.locations()), .full = arguments.has("--full")};
    for (const queries::Review& review : reviews) {
        print((&review == reviews.data() ? "" : "\n") + report::review_text(review, style));
    }
    return kSuccess;
}

}  // namespace

Command review_command() {
    return {.name = "review",
            .summary = "Review a session like a pull request: changes, commits, tests and what is open",
            .details =
                "One screen for each session, worst first. A test run is judged by its output and not by its exit "
                "status. The exit status is 0 whatever is found; `check` is the gate.\n\n"
                "  aftertrace review\n"
                "  aftertrace review --since 'yesterday 18:00'",
            .options = with_scope_options({session_option("the latest that did something"),
                                           {.name = "--full", .help = "Every prompt, file and finding"}}),
            .run = run_review,
            .paged = true};
}

}  // namespace aftertrace::cli

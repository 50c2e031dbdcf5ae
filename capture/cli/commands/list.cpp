#include "cli/reading.h"
#include "report/json/session_json.h"
#include "report/text/session_text.h"

namespace aftertrace::cli {
namespace {

Result<int> run_list(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const analysis::Scope scope, scope_from(arguments));
    ASSIGN_OR_RETURN(const library::Library library, open_library());
    ASSIGN_OR_RETURN(const std::size_t limit, limit_from(arguments, SIZE_MAX));
    std::vector<analysis::Summary> summaries = library.summaries_in(scope);
    summaries.resize(std::min(summaries.size(), limit));
    if (arguments.has("--json")) {
        print_json(json::array_of(summaries, report::summary_json));
    } else if (library.summaries().empty()) {
        print(
            "No sessions yet.\n"
            "  aftertrace setup --write   records Claude Code from now on; --client names another agent\n"
            "  aftertrace import          brings in every agent's past sessions\n"
            "  aftertrace demo            shows an example\n");
    } else if (summaries.empty()) {
        print("No session matches.\n");
    } else {
        print(report::session_list(summaries, {terminal(), billing_for_display(library.locations())}));
    }
    return kSuccess;
}

}  // namespace

Command list_command() {
    return {.name = "list",
            .summary = "List sessions, newest first",
            .details =
                "A narrow terminal gets fewer columns; a pipe gets them all.\n\n  aftertrace list --since 3h --project "
                "shop",
            .options = with_scope_options({limit_option("The latest N; 0, the default, is all")}),
            .run = run_list,
            .paged = true};
}

}  // namespace aftertrace::cli

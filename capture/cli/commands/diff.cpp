#include "cli/change_scope.h"
#include "cli/reading.h"
#include "report/json/history_json.h"
#include "report/text/patch.h"

namespace aftertrace::cli {
namespace {

Result<int> run_diff(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const library::Library library, open_library());
    ASSIGN_OR_RETURN(const queries::ChangeScope scope, change_scope_from(arguments, library));
    ASSIGN_OR_RETURN(const queries::SessionChanges changes, queries::changes_of(library, scope));
    if (arguments.has("--json")) {
        ASSIGN_OR_RETURN(const analysis::AnalyzedPtr analyzed, library.analyze(scope.session));
        print_json(report::changes_json(changes, analyzed->session));
    } else {
        for (const queries::ChangedFile& file : changes.files) {
            print(terminal().interactive ? report::patch_for_terminal(changes.root, file, terminal())
                                         : report::patch_text(changes.root, file));
        }
        if (changes.files.empty()) {
            warn(fmt::format("no change to {} is known in session {}", scope.path.empty() ? "any file" : scope.path,
                             scope.session));
        }
    }
    for (const std::string& note : changes.notes) {
        warn(note);
    }
    return kSuccess;
}

}  // namespace

Command diff_command() {
    return {.name = "diff",
            .summary = "Show what a session or a call changed in files",
            .details =
                "The net change, without what you or another session did in between. In a pipe it is a patch that "
                "`git apply` takes in the project's top folder. Secrets are markers in it.\n\n"
                "  aftertrace diff\n"
                "  aftertrace diff 989f --path src/api.py\n"
                "  aftertrace diff --call 01f3c6",
            .options = with_change_options({json_option()}),
            .run = run_diff,
            .paged = true};
}

}  // namespace aftertrace::cli

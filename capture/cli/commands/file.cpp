#include "base/text.h"
#include "cli/answers.h"
#include "queries/session_files.h"
#include "report/json/answer_json.h"
#include "report/text/answer_text.h"

namespace aftertrace::cli {
namespace {

Result<int> run_file(const Arguments& arguments) {
    const std::string path = arguments.value("PATH");
    if (trim(path).empty()) {
        return fail("PATH is empty; give a file, a folder or a glob");
    }
    ASSIGN_OR_RETURN(const auto library, open_library());
    ASSIGN_OR_RETURN(const auto selection, selection_from(arguments, library));
    const analysis::PathPattern pattern(path, current_directory(), library.locations().home);
    const queries::FileOptions options{arguments.has("--changes"),
                                       arguments.has("--no-diff") ? queries::Diffs::Without : queries::Diffs::With};
    const analysis::FileHistory history =
        take_answer(queries::typed_path_history(library, pattern, selection, options));
    if (arguments.has("--json")) {
        print_json(json::array_of(history.touches, report::touch_json));
        return kSuccess;
    }
    if (history.touches.empty()) {
        print_nothing(fmt::format("No session is known to have {} {}.",
                                  arguments.has("--changes") ? "changed" : "touched", pattern.text()),
                      library);
    }
    print_touches(history.touches);
    if (history.unknown_commands > 0) {
        print_note(report::unknown_commands_text(history.unknown_commands) +
                   " `aftertrace files ID` lists a session's.");
    }
    return kSuccess;
}

}  // namespace

Command file_command() {
    return {.name = "file",
            .summary = "Show which sessions touched a file, folder or glob",
            .details =
                "Oldest first, with each edit's diff. A relative PATH matches the end of a path, in any project. "
                "Deleting or moving a folder counts for the files under it.\n\n"
                "The evidence is reported (by the client), inferred (from a command's text) or observed (by the hook "
                "or by run).\n\n"
                "  aftertrace file config/production.yml\n"
                "  aftertrace file '*.tf' --changes --since yesterday",
            .options = with_scope_options({{.name = "PATH", .help = "A file, folder or glob", .required = true},
                                           {.name = "--changes", .help = "Leave out reads"},
                                           {.name = "--no-diff", .help = "Leave out diffs"},
                                           session_filter_option()}),
            .run = run_file,
            .paged = true};
}

}  // namespace aftertrace::cli

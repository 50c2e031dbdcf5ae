#include "base/fit.h"
#include "cli/answers.h"
#include "queries/session_files.h"
#include "report/json/answer_json.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

void print_table(std::span<const analysis::FileTouch> touches) {
    report::Table table({{.title = "TIME", .drop_order = 2},
                         {"ACTION"},
                         {.title = "EVIDENCE", .drop_order = 3},
                         {"PATH"},
                         {.title = "BY", .drop_order = 1, .overflow = report::Table::Overflow::FitCommand}});
    // What the action and the evidence leave.
    constexpr std::size_t kOtherColumns = 22;
    const std::size_t path_columns =
        terminal().columns > 2 * kOtherColumns ? terminal().columns - kOtherColumns : report::kWidestLine;
    for (const analysis::FileTouch& touch : touches) {
        const std::string marks = report::touch_marks(touch);
        const std::string path = report::touch_path(touch) + (marks.empty() ? "" : " (" + marks + ")");
        table.add({{report::time_of_day(touch.origin.time), report::Tone::Dim},
                   {std::string(name_of(touch.effect.action)), tone_of(touch)},
                   {std::string(name_of(touch.effect.evidence))},
                   {fit_command(path, path_columns), marks.empty() ? report::Tone::Plain : report::Tone::Warning},
                   {report::origin_text(touch.origin)}});
    }
    print(table.render(terminal()));
}

void print_unknown_commands(const analysis::AnalyzedSession& analyzed, std::uint64_t count) {
    print_note(report::unknown_commands_text(count));
    for (const session::Index call : calls_in_order(analyzed.session)) {
        if (analyzed.calls[call].unknown_commands > 0 && !analyzed.is_inherited(call)) {
            const session::Call& made = analyzed.session.calls[call];
            print(detail_line(fmt::format("{}: {}", report::time_of_day(made.started), made.summary)));
        }
    }
}

Result<int> run_files(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto library, open_library());
    ASSIGN_OR_RETURN(const auto summary, library.find(arguments.value("ID", "latest")));
    ASSIGN_OR_RETURN(const auto analyzed, library.analyze(summary.id));
    const bool with_diffs = arguments.has("--diff") || arguments.has("--json");
    const queries::FileOptions options{arguments.has("--changes"),
                                       with_diffs ? queries::Diffs::With : queries::Diffs::Without,
                                       arguments.has("--all") ? analysis::Noise::Keep : analysis::Noise::Fold};
    ASSIGN_OR_RETURN(const analysis::FileHistory history, queries::session_files(library, *analyzed, options));
    if (arguments.has("--json")) {
        print_json(json::array_of(history.touches, report::touch_json));
        return kSuccess;
    }
    if (history.touches.empty()) {
        print_nothing(fmt::format("Session {} is not known to have {} any file.", report::short_id(summary.id),
                                  arguments.has("--changes") ? "changed" : "touched"),
                      library);
    } else if (arguments.has("--diff")) {
        print_touches(history.touches);
    } else {
        print_note(fmt::format("Session {} in {}", report::short_id(summary.id), painted(summary.cwd)));
        print_table(history.touches);
    }
    print_unknown_commands(*analyzed, history.unknown_commands);
    print_note(history.folded == 0 ? "" : report::folded_text(history.folded) + " --all shows them.");
    return kSuccess;
}

}  // namespace

Command files_command() {
    return {.name = "files",
            .summary = "List all that one session touched",
            .details =
                "Includes what its subagents touched, and what it changed through the shell. "
                "What a fork inherited is listed under the session that did it.\n\n"
                "  aftertrace files latest --changes --diff",
            .options = {session_option("the latest"),
                        {.name = "--changes", .help = "Leave out reads"},
                        {.name = "--diff", .help = "Show each edit's diff"},
                        {.name = "--all", .help = "Include the libraries and locales that a run's processes loaded"},
                        json_option()},
            .run = run_files,
            .paged = true};
}

}  // namespace aftertrace::cli

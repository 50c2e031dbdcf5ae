#include "queries/blame.h"

#include "base/text.h"
#include "cli/change_scope.h"
#include "cli/reading.h"
#include "report/json/history_json.h"
#include "report/text/history_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

struct BlameTarget {
    std::string path;
    std::optional<std::int64_t> line;
};

/// A file whose own name ends in a colon and a number is taken whole.
BlameTarget blame_target(const std::string& typed, const Locations& locations) {
    const std::size_t colon = typed.rfind(':');
    const auto line = colon == kNowhere ? std::nullopt : parse_integer(std::string_view(typed).substr(colon + 1));
    if (!line || stamp_of(typed_path(typed, locations)).exists()) {
        return {typed_path(typed, locations)};
    }
    return {typed_path(typed.substr(0, colon), locations), line};
}

Result<int> run_blame(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const library::Library library, open_library());
    const BlameTarget target = blame_target(arguments.value("PATH"), library.locations());
    ASSIGN_OR_RETURN(const queries::Blame blame, queries::blame(library, target.path));
    if (target.line && (*target.line < 1 || *target.line > std::ssize(blame.lines))) {
        return fail("there is no line {}: {} has {}", *target.line, target.path,
                    report::counted(blame.lines.size(), "line"));
    }
    const auto first = static_cast<std::size_t>(target.line.value_or(1));
    if (arguments.has("--json")) {
        json::Array rows;
        for (std::size_t number = first; number <= (target.line ? first : blame.lines.size()); ++number) {
            rows.push_back(report::blame_line_json(blame, number, target.line.has_value()));
        }
        print_json(rows);
    } else {
        print(target.line ? report::blame_line_text(blame, first, terminal()) : report::blame_text(blame, terminal()));
    }
    for (const std::string& problem : blame.problems) {
        warn(problem);
    }
    return kSuccess;
}

}  // namespace

Command blame_command() {
    return {.name = "blame",
            .summary = "Show which session and call wrote each line of a file",
            .details =
                "For the file as it is now. A line that no recorded call wrote has no label. For one line, it also "
                "gives the prompt and what the agent said before the call.\n\n"
                "  aftertrace blame src/api.py\n"
                "  aftertrace blame src/api.py:12",
            .options = {{.name = "PATH", .help = "A file, or FILE:LINE", .required = true}, json_option()},
            .run = run_blame,
            .paged = true};
}

}  // namespace aftertrace::cli

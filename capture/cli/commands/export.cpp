#include "cli/answers.h"
#include "evidence/bundle.h"
#include "report/export_file.h"
#include "report/session_report.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

Result<std::string> content_of(const library::Library& library, const std::string& id, const std::string& format,
                               bool disclose) {
    if (const auto report_format = from_name<report::ReportFormat>(format)) {
        ASSIGN_OR_RETURN(const auto analyzed, library.analyze(id));
        return report::session_report(library, *analyzed, *report_format);
    }
    return evidence::make_bundle(library.locations(), id,
                                 disclose ? evidence::Content::Disclosed : evidence::Content::Withheld);
}

std::string_view format_by_name(std::string_view path) {
    if (path.ends_with(".json")) {
        return "json";
    }
    return path.ends_with(".bundle") ? "bundle" : "md";
}

Result<int> run_export(const Arguments& arguments) {
    const std::string path = arguments.value("--output", "-");
    const std::string format = arguments.value("--format", arguments.has("--json") ? "json" : format_by_name(path));
    if (arguments.has("--disclose") && format != "bundle") {
        return fail("--disclose goes with --format bundle; a report always shows the content");
    }
    if (arguments.has("--json") && format != "json") {
        return fail("--json is short for --format json, so it cannot go with --format {}", format);
    }
    ASSIGN_OR_RETURN(const auto library, open_library());
    ASSIGN_OR_RETURN(const auto summary, library.find(arguments.value("ID", "latest")));
    ASSIGN_OR_RETURN(const auto content, content_of(library, summary.id, format, arguments.has("--disclose")));
    if (path == "-" || path == "/dev/stdout") {
        print(content);
        return kSuccess;
    }
    RETURN_IF_ERROR(report::save_export(path, content, library.locations()));
    if (!arguments.has("--json")) {
        const bool withheld = format == "bundle" && !arguments.has("--disclose");
        print(fmt::format("Wrote {}: session {} as {}, {} its content\n", painted(path), report::short_id(summary.id),
                          format, withheld ? "without" : "with"));
    }
    return kSuccess;
}

}  // namespace

Command export_command() {
    return {.name = "export",
            .summary = "Write one session as a report or as an evidence bundle",
            .details =
                "A report holds the session's prompts, commands, output and diffs, with recognised secrets redacted. "
                "Read it before you pass it on. A bundle is for `aftertrace verify`, and withholds that content unless "
                "you disclose it. Only you can read the file, and nothing is sent anywhere.\n\n"
                "  aftertrace export latest -o incident.md\n"
                "  aftertrace export latest --format bundle -o incident.bundle",
            .options = {session_option("the latest"),
                        {.name = "--format",
                         .value = "FORMAT",
                         .help = "By default as FILE ends, in .json or .bundle, and else md",
                         .choices = {"md", "json", "bundle"}},
                        {.name = "--output",
                         .value = "FILE",
                         .help = "Where to write; standard output by default",
                         .short_name = "-o"},
                        {.name = "--disclose", .help = "Put the records' content in the bundle"},
                        {.name = "--json", .help = "The same as --format json"}},
            .run = run_export};
}

}  // namespace aftertrace::cli

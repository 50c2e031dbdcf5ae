#include "importer/import.h"

#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/unicode.h"
#include "cli/client_options.h"
#include "cli/output.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

/// On stderr, and only on a terminal.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { draw("\r\x1b[K"); }

    void show(std::size_t done, std::size_t total) {
        constexpr std::size_t kWidth = 40;
        if (const std::size_t percent = 100 * done / total; std::exchange(shown_, percent) != percent) {
            draw(fmt::format("\rImporting [{:{}}] {:3}%", std::string(kWidth * done / total, '#'), kWidth, percent));
        }
    }

private:
    void draw(std::string_view text) const {
        if (visible_) {
            (void)write_all(STDERR_FILENO, text);
        }
    }

    bool visible_ = report::Terminal::of(STDERR_FILENO).interactive;
    std::size_t shown_ = SIZE_MAX;
};

Result<importer::ImportReport> import_with_bar(const std::vector<std::string>& paths, const clients::Client* only) {
    ProgressBar bar;
    return importer::import_history(
        Locations::from_environment(), paths,
        [&bar](std::size_t done, std::size_t total) {
            bar.show(done, total);
            return true;
        },
        only);
}

std::string outcome_text(const importer::ImportReport& done, const std::vector<std::string>& paths,
                         const clients::Client* only) {
    if (done.sessions_found == 0) {
        const std::string places =
            join(paths.empty() ? importer::usual_places(Locations::from_environment(), only) : paths, ", ");
        return terminal_safe(fmt::format("Found no transcripts and no llmsnitch store in {}\n", places));
    }
    std::string text =
        fmt::format("Imported {} into {} of {} found.\n", report::counted(done.records, "new record"),
                    report::grouped(done.sessions_changed), report::counted(done.sessions_found, "session"));
    if (done.bad_lines > 0) {
        text += fmt::format("Skipped {}.\n", report::counted(done.bad_lines, "unreadable line"));
    }
    if (done.sessions_pruned > 0) {
        text += fmt::format("Left out {}.\n", report::counted(done.sessions_pruned, "pruned session"));
    }
    return text;
}

Result<int> run_import(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const importer::ImportReport done,
                     import_with_bar(arguments.values("PATH"), chosen_client(arguments)));
    for (const std::string& problem : done.problems) {
        warn(problem);
    }
    if (arguments.has("--json")) {
        print_json(json::Object{{"sessions_found", done.sessions_found},
                                {"sessions_changed", done.sessions_changed},
                                {"sessions_pruned", done.sessions_pruned},
                                {"records", done.records},
                                {"bad_lines", done.bad_lines},
                                {"problems", json::array_of(done.problems)}});
    } else {
        print(outcome_text(done, arguments.values("PATH"), chosen_client(arguments)));
    }
    return done.problems.empty() ? kSuccess : kError;
}

}  // namespace

Command import_command() {
    return {
        .name = "import",
        .group = Group::Record,
        .summary = "Bring in every client's past transcripts, or an llmsnitch store",
        .details = "It redacts as the hook does, only appends, and can be run again at any time.",
        .options = {{.name = "PATH",
                     .help =
                         "Transcripts, folders of them, or an llmsnitch store; else where each program keeps its own",
                     .repeats = true},
                    client_option("Only this client's transcripts"),
                    json_option()},
        .run = run_import};
}

}  // namespace aftertrace::cli

#include "evidence/prune.h"

#include <algorithm>

#include "base/moment.h"
#include "cli/reading.h"
#include "config/main_file.h"
#include "history/upkeep.h"
#include "report/text/session_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

using analysis::Summary;

Result<std::vector<Summary>> choose(const Arguments& arguments, const library::Library& library) {
    if (arguments.has("ID") && arguments.has("--older-than")) {
        return fail("name the sessions to delete or give --older-than, not both");
    }
    if (!arguments.has("ID") && !arguments.has("--older-than")) {
        return fail("name the sessions to delete, or give an age, such as `--older-than 90d`");
    }
    std::vector<Summary> chosen;
    for (const std::string& id : arguments.values("ID")) {
        ASSIGN_OR_RETURN(Summary named, library.find(id));
        if (std::none_of(chosen.begin(), chosen.end(),
                         [&named](const Summary& other) { return other.id == named.id; })) {
            chosen.push_back(std::move(named));
        }
    }
    if (arguments.has("--older-than")) {
        ASSIGN_OR_RETURN(const Millis cut_off, parse_moment(arguments.value("--older-than"), now(), Edge::Start));
        if (!arguments.has("--json")) {
            print(fmt::format("Last active before {}:\n", report::date_and_time(cut_off)));
        }
        // The age of a log that is empty, or cannot be read, is not known.
        const auto is_old = [cut_off](const Summary& summary) {
            return summary.last_activity != 0 && summary.last_activity < cut_off && summary.problem.empty();
        };
        std::copy_if(library.summaries().begin(), library.summaries().end(), std::back_inserter(chosen), is_old);
    }
    return chosen;
}

Status delete_sessions(const library::Library& library, const std::vector<Summary>& sessions) {
    ASSIGN_OR_RETURN(const config::Node config, config::load_main_file(library.locations()));
    ASSIGN_OR_RETURN(const auto signer, evidence::signer_settings(config));
    RETURN_IF_ERROR(library.store()->require_ownership());
    for (const Summary& summary : sessions) {
        RETURN_IF_ERROR(evidence::prune_session(*library.store(), signer, summary.id, summary.last_activity));
    }
    return history::prune_blobs(*library.store());
}

Result<int> run_prune(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const library::Library library, open_library());
    ASSIGN_OR_RETURN(const std::vector<Summary> chosen, choose(arguments, library));
    const bool as_json = arguments.has("--json");
    if (!as_json && !chosen.empty()) {
        print(report::session_list(chosen, {terminal(), billing_for_display(library.locations())}));
    }
    const std::string count = report::counted(chosen.size(), "session");
    const bool go_ahead = !chosen.empty() && !arguments.has("--dry-run") &&
                          (arguments.has("--yes") || (!as_json && person_agrees("Delete " + count + " for good?")));
    if (go_ahead) {
        RETURN_IF_ERROR(delete_sessions(library, chosen));
    }
    if (as_json) {
        print_json(json::Object{{"deleted", go_ahead},
                                {"sessions", json::array_of(chosen, [](const Summary& s) { return s.id; })}});
    } else if (chosen.empty()) {
        print("No session is that old.\n");
    } else if (go_ahead) {
        print(fmt::format("Deleted {}.\n", count));
    } else {
        print(fmt::format("Nothing was deleted. With --yes, this deletes {}.\n", count));
    }
    return go_ahead || chosen.empty() || arguments.has("--dry-run") ? kSuccess : kBreach;
}

}  // namespace

Command prune_command() {
    return {.name = "prune",
            .group = Group::Maintain,
            .summary = "Delete sessions by age or id",
            .details =
                "It lists what it would delete and asks first; if that is not confirmed, it exits 1. It leaves a\n"
                "signed note for `verify`, and neither `import` nor a resumed session brings the records back.\n"
                "It works on a full disk. Nothing is ever pruned unasked.\n\n"
                "Example: aftertrace prune --older-than 90d",
            .options = {{.name = "ID", .help = "Sessions to delete", .repeats = true},
                        {.name = "--older-than",
                         .value = "WHEN",
                         .help = "Those last active before this: 90d, 6mo, 2026-03-01"},
                        {.name = "--yes", .help = "Delete without asking", .short_name = "-y"},
                        {.name = "--dry-run", .help = "Only list them"},
                        json_option()},
            .run = run_prune};
}

}  // namespace aftertrace::cli

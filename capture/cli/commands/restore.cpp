#include "evidence/restore.h"

#include "base/unicode.h"
#include "cli/output.h"
#include "report/json/json_values.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

json::Value restored_json(const evidence::Restored& restored) {
    return json::Object{{"session", restored.session},
                        {"records", restored.records},
                        {"set_aside", report::text_or_null(restored.set_aside)}};
}

Result<int> run_restore(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto sessions, evidence::restore(Locations::from_environment(), arguments.value("ID")));
    if (arguments.has("--json")) {
        print_json(json::array_of(sessions, restored_json));
        return kSuccess;
    }
    for (const evidence::Restored& restored : sessions) {
        print(fmt::format("Restored {}: {}\n", restored.session, report::counted(restored.records, "record")));
        if (!restored.set_aside.empty()) {
            print(fmt::format("  The log that was there is now {}\n", terminal_safe(restored.set_aside)));
        }
    }
    print(sessions.empty() ? "Nothing to restore.\n" : "");
    return kSuccess;
}

}  // namespace

Command restore_command() {
    return {.name = "restore",
            .group = Group::Trust,
            .summary = "Bring back deleted or changed sessions from the signer's copy",
            .details =
                "For system mode. Run it as the user whose records they are. A log that differs from the\n"
                "signer's copy is set aside in its folder, not deleted. A pruned session comes back only\n"
                "when it is named.\n\n"
                "This restores records. For the files that an agent changed or deleted, see `aftertrace undo`.",
            .options = {{.name = "ID", .help = "A session's id or the start of one; else every session that needs it"},
                        json_option()},
            .run = run_restore};
}

}  // namespace aftertrace::cli

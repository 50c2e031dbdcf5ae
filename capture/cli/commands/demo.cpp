#include "base/environment.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/example.h"
#include "cli/output.h"
#include "store/store.h"

namespace aftertrace::cli {
namespace {

bool holds_sessions(const std::string& store) {
    return !entries_of(resolve_path(store, store::kSessionsFolder)).empty();
}

Result<int> run_demo(const Arguments& arguments) {
    const Locations locations = Locations::from_environment();
    std::string target;
    if (arguments.has("DIR")) {
        target = resolve_path(current_directory(), arguments.value("DIR"));
        if (holds_sessions(target)) {
            return fail("{} holds sessions already; the example needs a store of its own", target);
        }
        if (!entries_of(target).empty()) {
            return fail("{} is not empty; the example needs a folder of its own", target);
        }
    } else if (!environment_variable("AFTERTRACE_DIR").empty() && !holds_sessions(locations.store)) {
        target = locations.store;
    }
    ASSIGN_OR_RETURN(const std::string store, record_example(target));
    if (arguments.has("--json")) {
        print_json(json::Object{{"store", store}});
        return kSuccess;
    }
    print(terminal().paint(fmt::format("Recorded three example sessions. To look at them:\n\n"
                                       "  export AFTERTRACE_DIR={}\n"
                                       "  aftertrace list\n"
                                       "  aftertrace file config/production.yml\n"
                                       "  aftertrace secrets\n"
                                       "  aftertrace-viewer\n\n"
                                       "`unset AFTERTRACE_DIR` takes you back to your own store.\n",
                                       shell_quote(store)),
                           report::Tone::Plain));
    return kSuccess;
}

}  // namespace

Command demo_command() {
    return {.name = "demo",
            .group = Group::Maintain,
            .summary = "Record a three-session example into a scratch store",
            .details =
                "It replays a real agent's payloads through the hook, as yesterday afternoon, with freshly made fake "
                "secrets. The example's project is a folder among the temporary files.",
            .options = {{.name = "DIR",
                         .help = "A new or empty folder; else $AFTERTRACE_DIR, if it is set and holds no session; else "
                                 "a temporary one"},
                        json_option()},
            .run = run_demo};
}

}  // namespace aftertrace::cli

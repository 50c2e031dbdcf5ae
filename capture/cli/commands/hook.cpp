#include "cli/client_options.h"
#include "cli/output.h"

namespace aftertrace::cli {

// main() runs the hook itself before any parsing. This only describes it, for --help and the manual.
Command hook_command() {
    return {.name = "hook",
            .group = Group::Record,
            .summary = "Record the hook payload on stdin (the clients run this)",
            .details =
                "It exits 0 whatever happens, and prints nothing but the guard's denials.\n"
                "`aftertrace setup --write` installs it. The folder options override the environment,\n"
                "which a project's own settings can change.",
            .options = {{.name = "EVENT", .help = "The event's name, for a payload that does not give one"},
                        {.name = "--guard", .help = "Also hold or deny risky calls"},
                        client_option("Who sends the payload; without it, the payload tells"),
                        {.name = "--config", .value = "DIR", .help = "The folder of config.toml and rules.toml"},
                        {.name = "--store", .value = "DIR", .help = "The store"},
                        {.name = "--home", .value = "DIR", .help = "The user's home folder"}},
            .run = [](const Arguments&) -> Result<int> {
                warn("`hook` reads a payload from a coding agent; `aftertrace setup --write` installs it");
                return kSuccess;
            }};
}

}  // namespace aftertrace::cli

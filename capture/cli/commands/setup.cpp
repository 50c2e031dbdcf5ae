#include "approvals/agent_process.h"
#include "base/unicode.h"
#include "cli/client_options.h"
#include "cli/output.h"
#include "clients/install.h"

namespace aftertrace::cli {
namespace {

void say(std::string_view line) {
    print(terminal_safe(line) + "\n");
}

Status check_flags(const Arguments& arguments, const clients::Client& client) {
    if (arguments.has("--guard") && arguments.has("--no-guard")) {
        return fail("give --guard or --no-guard, not both");
    }
    if (arguments.has("--remove") && arguments.has("--write")) {
        return fail("--remove cannot be combined with --write");
    }
    for (const clients::CommandOption& option : client.profile().options) {
        if (arguments.has("--remove") && !option.for_doctor && arguments.has(option.name)) {
            return fail("--remove cannot be combined with {}", option.name);
        }
    }
    if (arguments.has("--remove") && (arguments.has("--guard") || arguments.has("--no-guard"))) {
        return fail("--remove takes out every hook; to drop only the guard, use --write --no-guard");
    }
    if ((arguments.has("--write") || arguments.has("--remove")) && approvals::started_by_agent()) {
        return fail(
            "refusing to change {}'s settings from inside an agent ({} is set); run this in a terminal of your own",
            client.profile().name, approvals::agent_variable_set());
    }
    return {};
}

clients::GuardChoice guard_choice(const Arguments& arguments) {
    if (arguments.has("--guard")) {
        return clients::GuardChoice::On;
    }
    return arguments.has("--no-guard") ? clients::GuardChoice::Off : clients::GuardChoice::Keep;
}

/// On stderr, since stdout may be the hook block.
void name_other_clients(const clients::SetupRequest& request, bool removing) {
    for (const clients::Client* other : clients::all_clients()) {
        const clients::Profile& profile = other->profile();
        if (other == &clients::default_client() || !clients::is_installed(*other, request.locations)) {
            continue;
        }
        const bool hooked = clients::has_our_hooks(*other, request.locations);
        if (removing && hooked) {
            warn(fmt::format("{} still has the hooks: `aftertrace setup --remove --client {}` takes them out",
                             profile.name, profile.id));
        } else if (!removing && !hooked) {
            warn(fmt::format("{} is installed too: `aftertrace setup --write --client {}` records it", profile.name,
                             profile.id));
        }
    }
}

Result<int> run_setup(const Arguments& arguments) {
    const clients::Client& client = clients::client_named(arguments.value("--client"));
    RETURN_IF_ERROR(check_client_options(arguments, client));
    RETURN_IF_ERROR(check_flags(arguments, client));
    const clients::SetupRequest request{Locations::from_environment(), guard_choice(arguments),
                                        client_option_values(arguments, client), say, warn};
    if (clients::folder_of(client, request.locations).empty()) {
        return fail("cannot find {}'s settings: set HOME or {}", client.profile().name,
                    client.profile().files.folder_variable);
    }
    if (arguments.has("--remove")) {
        RETURN_IF_ERROR(client.uninstall(request));
    } else if (arguments.has("--write")) {
        RETURN_IF_ERROR(client.install(request));
    } else {
        ASSIGN_OR_RETURN(const json::Value block, client.hook_block(request));
        print_json(block);
        warn(fmt::format("add --write to merge this into {}", clients::hooks_file(client, request.locations)));
    }
    if (!arguments.has("--client")) {
        name_other_clients(request, arguments.has("--remove"));
    }
    return kSuccess;
}

}  // namespace

Command setup_command() {
    return {.name = "setup",
            .group = Group::Record,
            .summary = "Print, install or remove a client's hooks",
            .details =
                "Without --write or --remove it only prints the hook block. The client's settings file is backed up "
                "before each change, and all that is "
                "not aftertrace's stays as it was.\n\n"
                "Only events that the installed Claude Code accepts are written, so run it again after changing "
                "that version, moving aftertrace or changing hold_seconds.\n\n"
                "  aftertrace setup --write\n"
                "  aftertrace setup --write --guard --bash-edit-diff\n"
                "  aftertrace setup --write --client codex\n"
                "  aftertrace setup --remove",
            .options = with_client_options(
                {{.name = "--write", .help = "Merge the hooks into the client's settings"},
                 client_option("Whose hooks; by default Claude Code's"),
                 {.name = "--remove", .help = "Take aftertrace's hooks out again, the guard included"},
                 {.name = "--guard", .help = "Also hold risky calls until a person approves them"},
                 {.name = "--no-guard", .help = "Turn the guard off and keep recording"}},
                OptionsFor::Setup),
            .run = run_setup};
}

}  // namespace aftertrace::cli

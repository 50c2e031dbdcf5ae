#include "clients/install.h"

#include <array>

#include "base/unicode.h"
#include "config/guard.h"
#include "config/main_file.h"
#include "config/toml.h"

namespace aftertrace::clients {
namespace {

constexpr std::array kPinnedFolders{&Locations::home, &Locations::store, &Locations::config};

Result<std::optional<GuardPlan>> plan_guard(const SetupRequest& request, const std::vector<InstalledHook>& installed) {
    bool wanted = request.guard == GuardChoice::On;
    Locations folders = request.locations;
    for (const InstalledHook& hook : installed) {
        if (hook.guard && !wanted && request.guard == GuardChoice::Keep) {
            wanted = true;
            for (const auto folder : kPinnedFolders) {
                folders.*folder =
                    (hook.folders.*folder).starts_with('/') ? hook.folders.*folder : request.locations.*folder;
            }
        }
    }
    if (!wanted) {
        return std::nullopt;
    }
    for (const auto folder : kPinnedFolders) {
        if ((folders.*folder).empty() || !is_valid_utf8(folders.*folder)) {
            return fail("the guard needs HOME to be set, and its folders' paths to be UTF-8");
        }
    }
    ASSIGN_OR_RETURN(const config::Node config, config::load_toml(config::main_file_path(folders)));
    ASSIGN_OR_RETURN(const Millis hold, config::hold_time(config));
    return GuardPlan{.folders = folders, .longest_wait = hold + config::kGuardMargin};
}

Result<HookPlan> plan_hooks(const Client& client, const SetupRequest& request, const json::Value& settings) {
    HookPlan plan{.program = hook_program()};
    ASSIGN_OR_RETURN(plan.guard, plan_guard(request, installed_hooks(client, settings)));
    if (plan.program.empty() || !is_valid_utf8(plan.program)) {
        return fail("the path of aftertrace must be UTF-8 to be written in JSON");
    }
    return plan;
}

Result<json::Value> with_layout(const Client& client, json::Value settings, const HookPlan& plan,
                                const HookLayout& layout) {
    for (const json::Member& setting : layout.other_settings) {
        settings.set(setting.key, setting.value);
    }
    return with_hooks(std::move(settings), layout.events, [&](std::string_view event) {
        return layout.entry_for(hook_command(client, plan, event), event);
    });
}

Result<SettingsFile> read_hooks_file(const Client& client, const Locations& locations, Comments comments) {
    auto file = SettingsFile::read(hooks_file(client, locations), comments);
    if (!file) {
        return fail("{}; nothing was changed", file.error().message);
    }
    return file;
}

Status save(const SetupRequest& request, const SettingsFile& file, const json::Value& settings,
            std::string_view outcome) {
    ASSIGN_OR_RETURN(const std::string backup, file.replace_with(settings));
    request.say(outcome);
    if (!backup.empty()) {
        request.say(fmt::format("The previous file is at {}", backup));
    }
    return {};
}

}  // namespace

bool is_installed(const Client& client, const Locations& locations) {
    return stamp_of(folder_of(client, locations)).exists();
}

bool has_our_hooks(const Client& client, const Locations& locations) {
    const auto file = read_hooks_file(client, locations, Comments::Kept);
    return file && !installed_hooks(client, file->root()).empty();
}

Result<json::Value> planned_hooks(const Client& client, const SetupRequest& request, const HookLayout& layout) {
    const auto file = read_hooks_file(client, request.locations, layout.comments);
    ASSIGN_OR_RETURN(const HookPlan plan, plan_hooks(client, request, file ? file->root() : json::Value()));
    return with_layout(client, json::Object{}, plan, layout);
}

Result<Installation> install_hooks(const Client& client, const SetupRequest& request, const HookLayout& layout) {
    ASSIGN_OR_RETURN(const SettingsFile file, read_hooks_file(client, request.locations, layout.comments));
    ASSIGN_OR_RETURN(const HookPlan plan, plan_hooks(client, request, file.root()));
    const auto settings = with_layout(client, file.root(), plan, layout);
    if (!settings) {
        return fail("{}: {}; nothing was changed", file.path(), settings.error().message);
    }
    if (*settings == file.root()) {
        request.say(fmt::format("The hooks in {} are already up to date.", file.path()));
    } else {
        RETURN_IF_ERROR(save(request, file, *settings,
                             fmt::format("Installed hooks for {} events in {}\nNew {} sessions are recorded{}. "
                                         "`aftertrace import` brings in earlier ones.",
                                         layout.events.size(), file.path(), client.profile().name, layout.condition)));
    }
    if (plan.guard) {
        request.say(
            "The guard is on: answer held calls with `aftertrace approvals`, or turn it off with --write --no-guard.");
    } else if (request.guard == GuardChoice::Off) {
        request.say("The guard is off: calls are recorded, and none is held.");
    }
    return Installation{plan.guard.has_value()};
}

Result<json::Value> remove_hooks(const Client& client, const SetupRequest& request, Comments comments) {
    ASSIGN_OR_RETURN(const SettingsFile file, read_hooks_file(client, request.locations, comments));
    const json::Value settings = without_hooks(file.root());
    if (settings == file.root()) {
        request.say(fmt::format("There are no aftertrace hooks in {}", file.path()));
    } else {
        RETURN_IF_ERROR(save(request, file, settings,
                             fmt::format("Removed the hooks from {}\nRecorded sessions are kept.", file.path())));
    }
    return file.root();
}

}  // namespace aftertrace::clients

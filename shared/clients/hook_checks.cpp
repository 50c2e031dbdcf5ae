#include "clients/hook_checks.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/program.h"
#include "base/text.h"
#include "config/guard.h"
#include "config/toml.h"
#include "platform/system.h"

namespace aftertrace::clients {
namespace {

std::vector<std::string> unrecorded_events(const HookContext& context, const std::vector<std::string_view>& events) {
    std::vector<std::string> missing;
    for (const std::string_view event : events) {
        if (std::ranges::none_of(context.hooks, [&](const PlacedHook& hook) {
                return hook.entry.event == event && hook.entry.matcher.empty();
            })) {
            missing.emplace_back(event);
        }
    }
    return missing;
}

/// Empty when a shell would have to expand it first.
std::string program_file(const InstalledHook& entry, const Locations& locations) {
    if (!contains(entry.program, "/")) {
        return entry.program;
    }
    const bool literal = entry.exec_form || entry.program.starts_with('/');
    const std::string path = literal ? entry.program : expand_home(entry.program, locations.home);
    return path.starts_with('/') ? path : "";
}

}  // namespace

std::vector<PlacedHook> placed_hooks(const Client& client, const LayeredSettings& settings) {
    std::vector<PlacedHook> hooks;
    for (const SettingsLayer& layer : settings.layers()) {
        for (InstalledHook& entry : installed_hooks(client, layer.root)) {
            hooks.push_back({layer.path, layer.scope, std::move(entry)});
        }
    }
    return hooks;
}

std::string HookContext::hooks_file() const {
    return hooks.empty() ? clients::hooks_file(*client, locations) : hooks.front().file;
}

std::string setup_command(const Client& client, std::string_view more) {
    const std::string id = stored_id(client);
    return fmt::format("`aftertrace setup --write{}{}{}`", more, id.empty() ? "" : " --client ", id);
}

CheckResults check_invalid_files(const LayeredSettings& settings, std::string_view consequence) {
    CheckResults results;
    for (const SettingsLayer& layer : settings.ignored()) {
        results.push_back({.verdict = Grade::Fail,
                           .file = layer.path,
                           .message = fmt::format("{}; {}", layer.problem, consequence),
                           .fix = "Correct " + layer.path});
    }
    return results;
}

CheckResults check_events(const HookContext& context, const std::vector<std::string_view>& wanted,
                          const std::vector<std::string_view>& needed) {
    const std::string fix = "Run " + setup_command(*context.client);
    if (context.hooks.empty()) {
        return {about(context.must_record ? Grade::Fail : Grade::Warn, context.hooks_file(), "hooks",
                      "has no aftertrace hook in effect, so nothing is recorded", fix)};
    }
    const auto missing = unrecorded_events(context, wanted);
    if (missing.empty()) {
        return {};
    }
    return {about(unrecorded_events(context, needed).empty() ? Grade::Warn : Grade::Fail, context.hooks_file(), "hooks",
                  fmt::format("is missing, or narrows with a matcher, aftertrace's hook for {}", join(missing, ", ")),
                  fix)};
}

std::optional<CheckResult> judge_program(const Client& client, const std::string& file, std::string_view key,
                                         const std::string& program) {
    const bool by_name = !contains(program, "/");
    const std::string path = by_name ? find_program(program) : program;
    if (!is_executable_file(path)) {
        return about(Grade::Fail, file, key,
                     fmt::format("runs {}, which {}, so nothing is recorded", program,
                                 by_name ? "is not on PATH" : "was moved or deleted"),
                     (by_name ? "Put aftertrace on PATH, or run " : "Run ") + setup_command(client));
    }
    if (stamp_of(path) != stamp_of(platform::executable_path())) {
        return about(Grade::Warn, file, key,
                     fmt::format("runs {}, another copy than {}", path, platform::executable_path()),
                     fmt::format("Run {} with the copy that you keep up to date", setup_command(client)));
    }
    return std::nullopt;
}

CheckResults check_programs(const HookContext& context) {
    CheckResults results;
    std::set<std::string> judged{""};
    for (const PlacedHook& hook : context.hooks) {
        const std::string program = program_file(hook.entry, context.locations);
        if (!judged.insert(program).second) {
            continue;
        }
        if (auto finding = judge_program(*context.client, hook.file, "hooks." + hook.entry.event, program)) {
            results.push_back(*std::move(finding));
        }
    }
    return results;
}

CheckResults check_store(const HookContext& context) {
    for (const PlacedHook& hook : context.hooks) {
        if (const std::string& store = hook.entry.folders.store; !store.empty() && store != context.locations.store) {
            return {about(Grade::Warn, hook.file, "hooks." + hook.entry.event,
                          fmt::format("records into {}, not into this terminal's store", store),
                          "Set AFTERTRACE_DIR to that, or run " + setup_command(*context.client, " --guard"))};
        }
    }
    return {};
}

CheckResults check_guard_entry(const HookContext& context, Millis usual_timeout, bool can_block) {
    const auto hook = std::ranges::find_if(context.hooks, [&context](const PlacedHook& each) {
        return each.entry.guard && context.client->role_of(each.entry.event).before_call;
    });
    if (hook == context.hooks.end()) {
        return {{.verdict = Grade::Ok, .message = "The guard is off, so no call is held"}};
    }
    const InstalledHook& entry = hook->entry;
    const std::string folder = entry.folders.config.empty() ? context.locations.config : entry.folders.config;
    const auto hold = config::load_toml(folder + "/config.toml").and_then(config::hold_time);
    const Millis timeout = entry.timeout == 0 ? usual_timeout : entry.timeout;
    const std::string setup = setup_command(*context.client);
    const std::string run_guard_setup = "Run " + setup_command(*context.client, " --guard");

    CheckResults results;
    const auto add = [&](Grade verdict, std::string_view problem, std::string fix) {
        results.push_back(about(verdict, hook->file, "hooks." + entry.event, problem, std::move(fix)));
    };
    if (!hold) {
        add(Grade::Fail, fmt::format("has a guard that denies every call: {}", hold.error().message),
            "Correct that file");
    } else if (timeout <= *hold + config::kGuardMargin) {
        add(Grade::Fail,
            fmt::format("has a timeout of {} s, too short for hold_seconds = {} in {}/config.toml, so a held call can "
                        "run unanswered",
                        timeout / kSecond, *hold / kSecond, folder),
            "Run " + setup);
    }
    if (entry.asynchronous) {
        add(Grade::Fail, "has async set, so calls do not wait for the guard", run_guard_setup);
    }
    if (entry.folders.config.empty()) {
        add(Grade::Warn, "has no --config, so a project's env setting can give the guard other rules", run_guard_setup);
    }
    if (!entry.blocks_on_failure || !can_block) {
        add(Grade::Warn, "has no onFailure: block in effect, so a call runs if the guard cannot start",
            can_block ? run_guard_setup : fmt::format("Update {}, then run {}", context.client->profile().name, setup));
    }
    return results;
}

}  // namespace aftertrace::clients

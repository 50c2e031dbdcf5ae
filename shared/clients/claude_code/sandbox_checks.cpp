#include "base/program.h"
#include "base/text.h"
#include "clients/claude_code/checks.h"
#include "clients/claude_code/permission_rules.h"

namespace aftertrace::clients::claude_code {
namespace {

CheckResult about_setting(const Context& context, Grade verdict, std::string_view key, std::string_view problem,
                          std::string_view value_wanted) {
    const std::string file = context.file_for(key);
    return about(verdict, file, key, problem,
                 value_wanted.empty() ? fmt::format("Remove {} from {}", key, file)
                                      : fmt::format("Set {} to {} in {}", key, value_wanted, file));
}

/// The paths that an item of `denyRead` or `deny` closes to reading.
std::vector<std::string_view> unreadable_paths(const json::Value& item) {
    if (item["access"].string() == "write") {
        return {};
    }
    const json::Value& path = item.is_object() ? item["path"] : item;
    std::vector<std::string_view> paths{path.string()};
    for (const json::Value& each : path.items()) {
        paths.push_back(each.string());
    }
    std::erase(paths, "");
    return paths;
}

}  // namespace

CheckResults check_sandbox_enabled(const Context& context) {
    if (!context.sandboxed()) {
        return {about_setting(context, Grade::Warn, "sandbox.enabled",
                              "is not true: the sandbox is off, so commands can reach all that you can", "true")};
    }
    if (context.settings["sandbox.filesystem.disabled"].is_true()) {
        return {about_setting(context, Grade::Warn, "sandbox.filesystem.disabled",
                              "is true, so the sandbox leaves every file open to commands", "")};
    }
    return {};
}

CheckResults check_sandbox_required(const Context& context) {
    if (context.settings["sandbox.failIfUnavailable"].is_true()) {
        return {};
    }
    return {about_setting(context, Grade::Warn, "sandbox.failIfUnavailable",
                          "is not true, so commands run unsandboxed whenever the sandbox cannot start", "true")};
}

CheckResults check_sandbox_programs(const Context& context) {
    CheckResults results;
    for (const auto& [program, package] : {std::pair("bwrap", "bubblewrap"), std::pair("socat", "socat")}) {
        const std::string key = fmt::format("sandbox.{}Path", program);
        const SettingsLayer* layer = context.settings.source_of(key);
        if (layer != nullptr && layer->scope == SettingsScope::Managed) {
            if (!is_executable_file(std::string(context.settings[key].string()))) {
                results.push_back(about_setting(context, Grade::Fail, key, "names no program", ""));
            }
        } else if (find_program(program).empty()) {
            results.push_back(about(Grade::Fail, context.file_for("sandbox.enabled"), "sandbox.enabled",
                                    fmt::format("is true, but the sandbox cannot start: {} is not on PATH", program),
                                    fmt::format("Install the {} package", package)));
        }
    }
    return results;
}

CheckResults check_sandbox_escape(const Context& context) {
    constexpr std::string_view kKey = "sandbox.allowUnsandboxedCommands";
    const auto& layers = context.settings.layers();
    // Only releases that we know of as modern stop a project from overriding the user's false.
    const bool user_holds = context.version >= kFirstModern && !layers.empty() &&
                            layers.front().scope == SettingsScope::User &&
                            setting_at(layers.front().root, kKey).is_false() &&
                            context.settings.source_of(kKey)->scope != SettingsScope::Managed;
    if (context.settings[kKey].is_false() || user_holds) {
        return {};
    }
    return {about_setting(context, Grade::Warn, kKey,
                          "is not false, so a command can leave the sandbox with dangerouslyDisableSandbox", "false")};
}

CheckResults check_sandbox_proxy(const Context& context) {
    CheckResults results;
    for (const std::string_view key : {"sandbox.network.httpProxyPort", "sandbox.network.socksProxyPort"}) {
        if (!context.settings[key].is_null()) {
            results.push_back(about_setting(
                context, Grade::Warn, key, "is set: traffic goes to that proxy and bypasses the domain allowlist", ""));
        }
    }
    return results;
}

CheckResults check_excluded_commands(const Context& context) {
    constexpr std::string_view kKey = "sandbox.excludedCommands";
    redact::Redactor redactor = scratch_redactor(context.config);
    CheckResults results;
    for (const SettingsLayer& layer : context.settings.layers()) {
        std::vector<std::string> commands;
        for (const json::Value& command : setting_at(layer.root, kKey).items()) {
            commands.push_back(redactor.redact_text(command.string()));
        }
        if (!commands.empty()) {
            results.push_back(about(Grade::Warn, layer.path, kKey,
                                    fmt::format("runs these outside the sandbox: {}", join(commands, ", ")),
                                    "Remove them, and allow the paths and domains that they need instead"));
        }
    }
    return results;
}

CheckResults check_deny_read(const Context& context) {
    const auto denied = permission_rules(context.settings, "deny", context.locations, context.project);
    CheckResults results;
    const auto inspect = [&](const SettingsLayer& layer, std::string_view key, std::string_view written) {
        const std::string path = sandbox_path(written, layer, context.locations, context.project);
        if (!covers(denied, "Read", path)) {
            results.push_back(about(Grade::Warn, layer.path, key,
                                    fmt::format("closes {} to commands, but the Read tool can still read it", written),
                                    fmt::format("Add \"Read({})\" to permissions.deny in {}",
                                                rule_path(path, context.locations), layer.path)));
        }
    };
    for (const SettingsLayer& layer : context.settings.layers()) {
        for (const std::string_view key : {"sandbox.filesystem.denyRead", "sandbox.filesystem.deny"}) {
            for (const json::Value& item : setting_at(layer.root, key).items()) {
                for (const std::string_view written : unreadable_paths(item)) {
                    inspect(layer, key, written);
                }
            }
        }
    }
    return results;
}

CheckResults check_permission_mode(const Context& context) {
    if (context.settings["permissions.defaultMode"].string() != "bypassPermissions" ||
        context.settings["permissions.disableBypassPermissionsMode"].string() == "disable") {
        return {};
    }
    return {about_setting(context, Grade::Warn, "permissions.defaultMode",
                          "is bypassPermissions, so calls run without asking", "")};
}

CheckResults check_allow_rules(const Context& context) {
    CheckResults results;
    for (const auto& rule : permission_rules(context.settings, "allow", context.locations, context.project)) {
        if (is_broad(rule, context.locations)) {
            results.push_back(about(Grade::Warn, rule.file, "permissions.allow",
                                    fmt::format("has \"{}\", which allows almost anything unasked", rule.text),
                                    "Replace it with rules for the commands, paths or domains that you need"));
        }
    }
    return results;
}

}  // namespace aftertrace::clients::claude_code

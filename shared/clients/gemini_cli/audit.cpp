#include <algorithm>

#include "base/directory.h"
#include "base/path.h"
#include "base/text.h"
#include "clients/gemini_cli/client.h"
#include "clients/gemini_cli/settings.h"
#include "clients/table_audit.h"

namespace aftertrace::clients::gemini_cli {
namespace {

constexpr std::string_view kSandboxKey = "tools.sandbox";

/// Lists are merged, so the strongest file need not be the one that has the item.
CheckResults for_each_listing(const SettingsContext& context, std::string_view key,
                              bool (*is_meant)(std::string_view item), const CheckResult& wording) {
    CheckResults results;
    for (const SettingsLayer& layer : context.settings.layers()) {
        if (std::ranges::any_of(setting_at(layer.root, key).items(), is_meant, &json::Value::string)) {
            results.push_back(about(wording.verdict, layer.path, key, wording.message, wording.fix));
        }
    }
    return results;
}

CheckResults check_hooks_enabled(const SettingsContext& context) {
    if (context.settings["hooksConfig.enabled"].is_false()) {
        return {
            context.finding(Grade::Fail, "hooksConfig.enabled", "is false, so nothing is recorded", "Remove that key")};
    }
    return for_each_listing(
        context, "hooksConfig.disabled", [](std::string_view name) { return contains(name, "aftertrace"); },
        {.verdict = Grade::Fail, .message = "turns aftertrace's hooks off", .fix = "Take them off that list"});
}

CheckResults check_folder_trusted(const SettingsContext& context) {
    if (is_trusted_folder(context.settings, context.locations, context.project)) {
        return {};
    }
    return {about(Grade::Warn, trusted_folders_path(context.locations), "",
                  fmt::format("does not trust {}, so no hook runs there, and neither does the guard", context.project),
                  "Start `gemini` there and trust the folder, or bring its sessions in with `aftertrace import`")};
}

bool is_sandboxed(const SettingsContext& context) {
    return has_sandbox(context.settings);
}

CheckResults check_sandbox(const SettingsContext& context) {
    if (is_sandboxed(context)) {
        return {};
    }
    return {context.finding(Grade::Warn, kSandboxKey, "is off, so commands run with all of your rights",
                            "Set security.toolSandboxing or tools.sandbox to true")};
}

CheckResults check_network(const SettingsContext& context) {
    constexpr std::string_view kKey = "tools.sandboxNetworkAccess";
    if (!context.settings[kKey].is_true()) {
        return {};
    }
    return {
        context.finding(Grade::Warn, kKey, "is true, so a command can send what it reads to any host", "Remove it")};
}

CheckResults check_approvals(const SettingsContext& context) {
    constexpr std::string_view kMode = "general.defaultApprovalMode";
    CheckResults results;
    if (is_one_of(context.settings[kMode].string(), {"auto_edit", "yolo"})) {
        results.push_back(
            context.finding(Grade::Warn, kMode, "lets files be changed without asking", "Set it to \"default\""));
    }
    for (const SettingsLayer& layer : context.settings.layers()) {
        for (const json::Member& server : layer.root["mcpServers"].members()) {
            if (server.value["trust"].is_true()) {
                results.push_back(about(Grade::Warn, layer.path, fmt::format("mcpServers.{}.trust", server.key),
                                        "lets all of that server's tools run without asking", "Remove it"));
            }
        }
    }
    return results;
}

bool allows_any_command(const json::Value& rule) {
    const json::Value& tools = rule["toolName"];
    const auto is_shell = [](const json::Value& tool) { return is_one_of(tool.string(), {kShellTool, "*"}); };
    const bool is_narrowed =
        rule.has("commandPrefix") || rule.has("commandRegex") || rule.has("argsPattern") || rule.has("mcpName");
    return rule["decision"].string() == "allow" && !is_narrowed &&
           (is_shell(tools) || std::ranges::any_of(tools.items(), is_shell));
}

CheckResults check_allow_rules(const SettingsContext& context) {
    constexpr const char* kProblem = "lets every command run without asking";
    CheckResults results =
        for_each_listing(context, "tools.allowed",
                         [](std::string_view tool) {
                             return is_one_of(tool, {kShellTool, "ShellTool"});
                         },
                         {.message = kProblem, .fix = "Name the commands, as in \"run_shell_command(git status)\""});
    const std::string policies = folder_of(*context.client, context.locations) + "/policies";
    for (const DirectoryEntry& entry : entries_of(policies)) {
        const std::string path = resolve_path(policies, entry.name);
        if (path.ends_with(".toml") &&
            std::ranges::any_of(read_toml_layer(SettingsScope::User, path).root["rule"].items(), allows_any_command)) {
            results.push_back(about(Grade::Warn, path, "rule", kProblem, "Give the rule a commandPrefix"));
        }
    }
    return results;
}

CheckResults check_chats(const SettingsContext& context, std::size_t unrecorded) {
    if (unrecorded == 0) {
        return {};
    }
    return {context.finding(
        Grade::Warn, "general.sessionRetention",
        fmt::format("has chats deleted, by default after 30 days; not in the store yet: {}", unrecorded),
        "Run `aftertrace import`")};
}

/// The file tools keep to the project, but only the sandbox holds commands to it.
CheckResults check_reach(const SettingsContext& context, const std::string& path, std::string_view what,
                         Access /*access*/) {
    if (is_sandboxed(context)) {
        return {};
    }
    return {context.finding(Grade::Warn, kSandboxKey,
                            fmt::format("is off, so Gemini CLI's commands can reach {}, {}", what, path),
                            "Set security.toolSandboxing or tools.sandbox to true")};
}

constexpr Check<SettingsContext> kRecordingChecks[] = {
    {"hooks-enabled", nullptr, check_hooks_enabled, "No setting disables hooks"},
    {"hooks-trusted", nullptr, check_folder_trusted, "This folder is trusted, so hooks run in it"},
};

constexpr Check<SettingsContext> kConfinementChecks[] = {
    {"sandbox-enabled", nullptr, check_sandbox, "The sandbox is on"},
    {"sandbox-network", is_sandboxed, check_network, "Commands in the sandbox have no network"},
    {"permission-mode", nullptr, check_approvals, "You are asked before an edit or a server's tool"},
    {"allow-rules", nullptr, check_allow_rules, "No rule allows every command"},
};

constexpr AuditTable kAudit{.events = kRecordedEvents,
                            .usual_timeout = kMinute,
                            .invalid_file = "Gemini CLI does not start with it",
                            .recording = kRecordingChecks,
                            .confinement = kConfinementChecks,
                            .retention = check_chats,
                            .reach = check_reach,
                            .confinement_values = confinement_of};

}  // namespace

Result<std::unique_ptr<Audit>> GeminiCli::audit(const AuditSubject& subject, const config::Node& /*config*/) const {
    const LayeredSettings settings = load_settings(subject.locations, subject.project);
    return make_audit(kAudit,
                      {{subject, this, placed_hooks(*this, settings)}, settings, hooks_file(*this, subject.locations)});
}

}  // namespace aftertrace::clients::gemini_cli

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "clients/codex/client.h"
#include "clients/codex/settings.h"
#include "clients/table_audit.h"

namespace aftertrace::clients::codex {
namespace {

constexpr std::string_view kSandboxMode = "sandbox_mode";
constexpr std::string_view kWritableRoots = "sandbox_workspace_write.writable_roots";

CheckResults check_hooks_enabled(const SettingsContext& context) {
    if (context.settings["features.hooks"].is_false()) {
        return {context.finding(Grade::Fail, "features.hooks", "is false, so nothing is recorded", "Remove that line")};
    }
    constexpr std::string_view kManagedOnly = "allow_managed_hooks_only";
    const SettingsLayer* lock = context.settings.source_of(kManagedOnly);
    if (context.settings[kManagedOnly].is_true() && lock->scope == SettingsScope::Managed &&
        std::ranges::count(context.hooks, SettingsScope::Managed, &PlacedHook::scope) == 0) {
        return {
            context.finding(Grade::Fail, kManagedOnly, "disables the hooks, so nothing is recorded",
                            "Ask your administrator to add the block that `aftertrace setup --client codex` prints")};
    }
    return {};
}

CheckResults check_hooks_trusted(const SettingsContext& context) {
    const std::vector<PlacedHook> skipped = skipped_hooks(context.settings, context.hooks);
    if (skipped.empty()) {
        return {};
    }
    std::vector<std::string> events(skipped.size());
    std::ranges::transform(skipped, events.begin(), [](const PlacedHook& hook) { return hook.entry.event; });
    return {about(
        Grade::Fail, skipped.front().file, "hooks",
        fmt::format("has entries that Codex skips, since they are untrusted or turned off: {}", join(events, ", ")),
        "Start `codex`, type /hooks, and trust the aftertrace hooks")};
}

bool has_sandbox(const SettingsContext& context) {
    return context.settings[kSandboxMode].string() != "danger-full-access";
}

CheckResults check_sandbox(const SettingsContext& context) {
    if (has_sandbox(context)) {
        return {};
    }
    return {context.finding(Grade::Warn, kSandboxMode, "is danger-full-access, so commands run with no sandbox",
                            "Set it to \"workspace-write\"")};
}

CheckResults check_network(const SettingsContext& context) {
    constexpr std::string_view kKey = "sandbox_workspace_write.network_access";
    if (!context.settings[kKey].is_true()) {
        return {};
    }
    return {context.finding(Grade::Warn, kKey, "is true, so a command can send what it reads to any host",
                            "Remove it, and approve the commands that need the network")};
}

bool can_write(const SettingsContext& context, std::string_view path) {
    return std::ranges::any_of(context.settings[kWritableRoots].items(), [&](const json::Value& root) {
        return root.is_string() &&
               is_within(path, resolve_path("/", expand_home(root.string(), context.locations.home)));
    });
}

CheckResults check_writable_roots(const SettingsContext& context) {
    if (!can_write(context, context.locations.home)) {
        return {};
    }
    return {context.finding(Grade::Warn, kWritableRoots, "lets commands write anywhere in your home folder",
                            "Name only the folders that they need")};
}

CheckResults check_approvals(const SettingsContext& context) {
    CheckResults results;
    if (context.settings["approval_policy"].string() == "never") {
        results.push_back(context.finding(Grade::Warn, "approval_policy", "is never, so nobody is asked about any call",
                                          "Set it to \"on-request\""));
    }
    if (const std::string_view reviewer = context.settings["approvals_reviewer"].string();
        !is_one_of(reviewer, {"", "user"})) {
        results.push_back(context.finding(Grade::Warn, "approvals_reviewer", "lets a model approve leaving the sandbox",
                                          "Set it to \"user\""));
    }
    return results;
}

CheckResults check_rollouts(const SettingsContext& context, std::size_t unrecorded) {
    if (unrecorded == 0) {
        return {};
    }
    return {about(Grade::Warn, transcripts_folder(*context.client, context.locations), "",
                  fmt::format("has rollouts that are not in the store: {}", unrecorded), "Run `aftertrace import`")};
}

/// Codex's sandbox limits writing, and lets a command read anything.
CheckResults check_reach(const SettingsContext& context, const std::string& path, std::string_view what,
                         Access access) {
    if (!has_sandbox(context) || can_write(context, path)) {
        return {context.finding(Grade::Warn, has_sandbox(context) ? kWritableRoots : kSandboxMode,
                                fmt::format("lets Codex's commands change {}, {}", what, path),
                                "Use the workspace-write sandbox, with no writable root around it")};
    }
    if (access == Access::Read) {
        return {context.finding(Grade::Warn, kSandboxMode,
                                fmt::format("cannot keep Codex's commands from reading {}, {}", what, path),
                                "Sign with aftertrace-signer, whose key belongs to another user")};
    }
    return {
        {.verdict = Grade::Ok, .message = fmt::format("Commands in the sandbox can read {}, but not change it", what)}};
}

constexpr Check<SettingsContext> kRecordingChecks[] = {
    {"hooks-enabled", nullptr, check_hooks_enabled, "No setting disables hooks"},
    {"hooks-trusted", nullptr, check_hooks_trusted, "You have trusted the hooks"},
};

constexpr Check<SettingsContext> kConfinementChecks[] = {
    {"sandbox-enabled", nullptr, check_sandbox, "The sandbox is on"},
    {"sandbox-network", has_sandbox, check_network, "Commands in the sandbox have no network"},
    {"sandbox-writable", has_sandbox, check_writable_roots, "No writable root holds the home folder"},
    {"permission-mode", nullptr, check_approvals, "You are asked before a command leaves the sandbox"},
};

constexpr AuditTable kAudit{.events = kRecordedEvents,
                            .usual_timeout = 10 * kMinute,
                            .invalid_file = "Codex cannot use the file, or the hooks in it",
                            .recording = kRecordingChecks,
                            .confinement = kConfinementChecks,
                            .retention = check_rollouts,
                            .reach = check_reach,
                            .confinement_values = confinement_of};

}  // namespace

Result<std::unique_ptr<Audit>> Codex::audit(const AuditSubject& subject, const config::Node& /*config*/) const {
    const LayeredSettings settings = load_settings(subject.locations, subject.project);
    return make_audit(
        kAudit, {{subject, this, placed_hooks(*this, settings)}, settings, user_settings_path(subject.locations)});
}

}  // namespace aftertrace::clients::codex

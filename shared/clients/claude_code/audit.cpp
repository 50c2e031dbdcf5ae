#include "base/text.h"
#include "clients/claude_code/checks.h"
#include "clients/claude_code/client.h"
#include "clients/claude_code/permission_rules.h"

namespace aftertrace::clients::claude_code {
namespace {

bool with_sandbox(const Context& context) {
    return context.sandboxed();
}

bool has_hooks(const Context& context) {
    return !context.hooks.empty() || !context.plugin_file.empty();
}

constexpr Check<Context> kRecordingChecks[] = {
    {"settings-files", nullptr, check_settings_files, "Claude Code's settings files are valid"},
    {"hooks-installed", nullptr, check_hooks_installed, "Every event is recorded"},
    {"hooks-enabled", nullptr, check_hooks_enabled, "No setting disables hooks"},
    {"hook-program", has_hooks, check_hook_program, "The hooks run this program"},
    {"hook-events", nullptr, check_hook_events, "Claude Code accepts every hook that is configured"},
    {"hook-environment", nullptr, check_hook_environment, "No setting moves the store or the config"},
    {"guard", nullptr, check_guard, "The guard is on, and answers before its hook times out"},
};

constexpr Check<Context> kConfinementChecks[] = {
    {"sandbox-enabled", nullptr, check_sandbox_enabled, "The sandbox is on"},
    {"sandbox-required", with_sandbox, check_sandbox_required, "Claude Code stops if the sandbox cannot start"},
    {"sandbox-programs", with_sandbox, check_sandbox_programs, "The programs that the sandbox needs are there"},
    {"sandbox-escape", with_sandbox, check_sandbox_escape, "A command cannot ask to leave the sandbox"},
    {"sandbox-proxy", nullptr, check_sandbox_proxy, "Nothing bypasses the sandbox's domain allowlist"},
    {"sandbox-excluded", nullptr, check_excluded_commands, "No command is excluded from the sandbox"},
    {"sandbox-deny-read", nullptr, check_deny_read, "No path is denied to commands yet open to the Read tool"},
    {"permission-mode", nullptr, check_permission_mode, "Permission checks are not bypassed by default"},
    {"allow-rules", nullptr, check_allow_rules, "No allow rule is too broad"},
};

class SettingsAudit final : public Audit {
public:
    explicit SettingsAudit(Context context) : context_(std::move(context)) {}

    CheckResults check_recording() const override { return run_checks<Context>(kRecordingChecks, context_); }
    CheckResults check_confinement() const override { return run_checks<Context>(kConfinementChecks, context_); }
    json::Value confinement() const override { return context_.settings.confinement(); }

    std::string hooks_file() const override { return context_.hooks_file(); }

    CheckResults check_retention(std::size_t count) const override {
        constexpr std::string_view kKey = "cleanupPeriodDays";
        constexpr std::int64_t kUsualDays = 30;
        constexpr std::int64_t kFewDays = 7;
        constexpr std::int64_t kManyDays = 90;
        const std::int64_t days = context_.settings[kKey].is_number() ? context_.settings[kKey].integer() : kUsualDays;
        const auto warning = [&](std::string_view problem, const char* fix) {
            return about(Grade::Warn, context_.file_for(kKey), kKey, fmt::format("is {}, {}", days, problem), fix);
        };
        CheckResults results;
        if (count > 0) {
            results.push_back(
                warning(fmt::format("after which Claude Code deletes transcripts; {} of them {} not in the store",
                                    count, count == 1 ? "is" : "are"),
                        "Run `aftertrace import`"));
        }
        if (days < kFewDays) {
            results.push_back(warning("so the transcript of a session that the hooks miss is soon gone",
                                      "Raise cleanupPeriodDays, or run `aftertrace import` often"));
        } else if (days > kManyDays) {
            results.push_back(
                warning("so unredacted transcripts, with any secrets in them, stay on disk that long",
                        "Run `aftertrace import`, then lower cleanupPeriodDays: the store keeps a redacted copy"));
        }
        return results;
    }

    /// Deny rules bind the file tools; only the sandbox makes them bind commands too.
    CheckResults check_reach(const std::string& path, std::string_view what, Access access) const override {
        const auto denied = permission_rules(context_.settings, "deny", context_.locations, context_.project);
        std::vector<std::string> missing;
        for (const std::string_view tool : {"Read", "Edit"}) {
            if ((tool == "Read" || access == Access::ReadAndWrite) && !covers(denied, tool, path)) {
                missing.push_back(
                    fmt::format("\"{}({}/**)\"", tool, rule_path(context_.locations.store, context_.locations)));
            }
        }
        const std::string own = user_settings_path(context_.locations);
        if (!missing.empty()) {
            return {about(Grade::Warn, own, "permissions.deny",
                          fmt::format("has no rule to keep the agent from {}, {}", what, path),
                          fmt::format("Add {} to permissions.deny in {}", join(missing, " and "), own))};
        }
        if (!context_.sandboxed()) {
            const std::string file = context_.file_for("sandbox.enabled");
            return {about(Grade::Warn, file, "sandbox.enabled",
                          fmt::format("is not true, so the agent's commands can reach {}, {}", what, path),
                          fmt::format("Set sandbox.enabled to true in {}", file))};
        }
        return {};
    }

private:
    Context context_;
};

}  // namespace

std::string Context::file_for(std::string_view key) const {
    return settings.file_for(key, user_settings_path(locations));
}

Result<std::unique_ptr<Audit>> ClaudeCode::audit(const AuditSubject& subject, const config::Node& config) const {
    ASSIGN_OR_RETURN(const auto version, version_in_use(subject.options, subject.warn));
    const auto settings = Settings::load(subject.locations, subject.project, version);
    Context context{{subject, this, placed_hooks(*this, settings)}, version, config, settings};
    if (const std::string plugin = enabled_plugin(context.settings["enabledPlugins"]); !plugin.empty()) {
        context.plugin_file = context.file_for("enabledPlugins." + plugin);
    }
    return std::make_unique<SettingsAudit>(std::move(context));
}

}  // namespace aftertrace::clients::claude_code

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/audit.h"
#include "clients/client.h"
#include "clients/hook_entries.h"
#include "clients/layered_settings.h"

// What `doctor` asks of our hooks in any client.
namespace aftertrace::clients {

struct PlacedHook {
    std::string file;
    SettingsScope scope = SettingsScope::User;
    InstalledHook entry;
};

std::vector<PlacedHook> placed_hooks(const Client& client, const LayeredSettings& settings);

struct HookContext : AuditSubject {
    const Client* client = nullptr;
    std::vector<PlacedHook> hooks;

    /// Where our hooks are, or would be.
    std::string hooks_file() const;
};

/// In backquotes, for a message. `more` is further flags, each after a space.
std::string setup_command(const Client& client, std::string_view more = "");

CheckResults check_invalid_files(const LayeredSettings& settings, std::string_view consequence);

/// It is a failure only when one of the `needed` events is missing.
CheckResults check_events(const HookContext& context, const std::vector<std::string_view>& wanted,
                          const std::vector<std::string_view>& needed);

std::optional<CheckResult> judge_program(const Client& client, const std::string& file, std::string_view key,
                                         const std::string& program);
CheckResults check_programs(const HookContext& context);
CheckResults check_store(const HookContext& context);

/// `usual_timeout` holds for an entry that gives none. `can_block` is false for a release that ignores `onFailure`.
CheckResults check_guard_entry(const HookContext& context, Millis usual_timeout, bool can_block = true);

}  // namespace aftertrace::clients

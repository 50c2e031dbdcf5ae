#pragma once

#include <memory>
#include <span>

#include "clients/hook_checks.h"

// The audit of a client whose checks need no more than its layered settings.
namespace aftertrace::clients {

struct SettingsContext : HookContext {
    LayeredSettings settings;
    std::string own_settings;  ///< the user's file, where a key would be added

    /// About the file that decides the key.
    CheckResult finding(Grade verdict, std::string_view key, std::string_view problem, std::string fix) const;
};

struct AuditTable {
    std::string_view events;  ///< those that `setup` installs, separated by spaces
    Millis usual_timeout = 0;
    std::string_view invalid_file;  ///< what follows from one
    /// Beyond the checks of our own entries, which every client gets.
    std::span<const Check<SettingsContext>> recording;
    std::span<const Check<SettingsContext>> confinement;
    CheckResults (*retention)(const SettingsContext&, std::size_t unrecorded);
    CheckResults (*reach)(const SettingsContext&, const std::string& path, std::string_view what, Access access);
    json::Value (*confinement_values)(const LayeredSettings&);
};

/// The table must outlive it.
std::unique_ptr<Audit> make_audit(const AuditTable& table, SettingsContext context);

}  // namespace aftertrace::clients

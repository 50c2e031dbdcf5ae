#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/environment.h"
#include "clients/claude_code/version.h"
#include "clients/layered_settings.h"

// Claude Code's settings as it resolves them.
namespace aftertrace::clients::claude_code {

/// Where the user's own settings are, whether or not the file exists.
std::string user_settings_path(const Locations& locations);

/// The name under which `enabledPlugins` turns our plugin on; empty if it does not.
std::string enabled_plugin(const json::Value& plugins);

class Settings : public LayeredSettings {
public:
    /// With a version, a file that names a hook event that it rejects is ignored, as that version would.
    static Settings load(const Locations& locations, const std::string& project,
                         const std::optional<Version>& version = std::nullopt);

    /// Whether an administrator set this flag, for the ones that only they may set.
    bool is_managed_true(std::string_view key) const;

    /// The sandbox and permission settings and no others, which may hold keys and tokens.
    json::Value confinement() const;

private:
    void add_file(SettingsScope scope, const std::string& path, const std::optional<Version>& version);
};

}  // namespace aftertrace::clients::claude_code

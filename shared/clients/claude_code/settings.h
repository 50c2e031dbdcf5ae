#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"
#include "base/environment.h"
#include "clients/claude_code/version.h"
#include "json/value.h"

// Claude Code's settings as it resolves them. A key is a dotted path, such as "sandbox.enabled".
namespace aftertrace::clients::claude_code {

/// Weakest first.
enum class SettingsScope : std::uint8_t { User, Project, Local, Managed };
constexpr auto enum_names(SettingsScope) {
    return names("user", "project", "local", "managed");
}

struct SettingsLayer {
    SettingsScope scope = SettingsScope::User;
    std::string path;
    json::Value root;
    std::string problem;  ///< why Claude Code ignores the whole file; empty if it does not
};

const json::Value& setting_at(const json::Value& root, std::string_view key);

/// Where the user's own settings are, whether or not the file exists.
std::string user_settings_path(const Locations& locations);

class Settings {
public:
    /// With a version, a file that names a hook event that it rejects is ignored, as that version would.
    static Settings load(const Locations& locations, const std::string& project,
                         const std::optional<Version>& version = std::nullopt);

    /// The files that apply, weakest first.
    const std::vector<SettingsLayer>& layers() const { return layers_; }
    const std::vector<SettingsLayer>& ignored() const { return ignored_; }

    /// The strongest file's value, except that objects and lists are merged.
    const json::Value& operator[](std::string_view key) const { return setting_at(merged_, key); }

    /// The strongest file that sets a key, or null.
    const SettingsLayer* source_of(std::string_view key) const;

    /// Whether an administrator set this flag, for the ones that only they may set.
    bool is_managed_true(std::string_view key) const;

    /// The sandbox and permission settings and no others, which may hold keys and tokens.
    json::Value confinement() const;

private:
    void add(SettingsScope scope, const std::string& path, const std::optional<Version>& version);

    std::vector<SettingsLayer> layers_;
    std::vector<SettingsLayer> ignored_;
    json::Value merged_;
};

}  // namespace aftertrace::clients::claude_code

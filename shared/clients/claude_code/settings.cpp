#include "clients/claude_code/settings.h"

#include <algorithm>

#include "base/directory.h"
#include "base/path.h"
#include "base/repository.h"
#include "base/text.h"
#include "clients/claude_code/client.h"

namespace aftertrace::clients::claude_code {
namespace {

constexpr std::string_view kLocalFile = ".claude/settings.local.json";

struct Shape {
    std::string_view wording;
    bool (*fits)(const json::Value&);
};

constexpr Shape kFlag{"true or false", [](const json::Value& value) { return value.is_bool(); }};
constexpr Shape kList{"a list", [](const json::Value& value) { return value.is_array(); }};
constexpr Shape kObject{"an object", [](const json::Value& value) { return value.is_object(); }};
constexpr Shape kPort{"a number", [](const json::Value& value) { return value.is_number(); }};
constexpr Shape kDays{"1 or more", [](const json::Value& value) { return value.number() >= 1; }};
constexpr Shape kMode{"a permission mode", [](const json::Value& value) {
                          return is_one_of(value.string(), {"default", "manual", "acceptEdits", "auto", "plan",
                                                            "dontAsk", "bypassPermissions"});
                      }};

struct Expectation {
    std::string_view key;
    Shape shape;
};

/// One bad value makes Claude Code drop the file. Its schema is far larger; these are the keys that we rely on.
constexpr std::array kExpectations{
    Expectation{"permissions", kObject},
    Expectation{"permissions.allow", kList},
    Expectation{"permissions.ask", kList},
    Expectation{"permissions.deny", kList},
    Expectation{"permissions.additionalDirectories", kList},
    Expectation{"permissions.defaultMode", kMode},
    Expectation{"sandbox", kObject},
    Expectation{"sandbox.enabled", kFlag},
    Expectation{"sandbox.failIfUnavailable", kFlag},
    Expectation{"sandbox.allowUnsandboxedCommands", kFlag},
    Expectation{"sandbox.excludedCommands", kList},
    Expectation{"sandbox.network", kObject},
    Expectation{"sandbox.network.allowedDomains", kList},
    Expectation{"sandbox.network.httpProxyPort", kPort},
    Expectation{"sandbox.network.socksProxyPort", kPort},
    Expectation{"sandbox.filesystem", kObject},
    Expectation{"sandbox.filesystem.allowWrite", kList},
    Expectation{"sandbox.filesystem.denyRead", kList},
    Expectation{"sandbox.filesystem.denyWrite", kList},
    Expectation{"disableAllHooks", kFlag},
    Expectation{"cleanupPeriodDays", kDays},
};

std::string bad_value_in(const json::Value& root) {
    for (const Expectation& expected : kExpectations) {
        const json::Value* value = find_setting(root, expected.key);
        if (value != nullptr && !expected.shape.fits(*value)) {
            return fmt::format("{} must be {}", expected.key, expected.shape.wording);
        }
    }
    return "";
}

std::string rejected_event_in(const json::Value& root, const Version& version) {
    for (const json::Member& event : root["hooks"].members()) {
        if (version <= kLastStrict && acceptance_of(event.key, version) == Acceptance::Rejected) {
            return fmt::format("hooks.{} is an event that Claude Code {} rejects", event.key, to_string(version));
        }
    }
    return "";
}

std::vector<std::string> managed_paths() {
    const std::string_view folder = client().profile().files.managed_folder;
    std::vector<std::string> paths{resolve_path(folder, "managed-settings.json")};
    const std::string drop_ins = resolve_path(folder, "managed-settings.d");
    for (const DirectoryEntry& entry : entries_of(drop_ins)) {
        if (entry.name.ends_with(".json") && !entry.name.starts_with('.')) {
            paths.push_back(resolve_path(drop_ins, entry.name));
        }
    }
    return paths;
}

}  // namespace

std::string user_settings_path(const Locations& locations) {
    return hooks_file(client(), locations);
}

std::string enabled_plugin(const json::Value& plugins) {
    for (const json::Member& plugin : plugins.members()) {
        if (plugin.key.starts_with("aftertrace@") && plugin.value.is_true()) {
            return plugin.key;
        }
    }
    return "";
}

Settings Settings::load(const Locations& locations, const std::string& project, const std::optional<Version>& version) {
    Settings settings;
    const std::string own = user_settings_path(locations);
    settings.add_file(SettingsScope::User, own, version);
    if (!project.empty()) {
        if (const std::string shared = resolve_path(project, ".claude/settings.json"); shared != own) {
            settings.add_file(SettingsScope::Project, shared, version);
        }
        settings.add_file(SettingsScope::Local, resolve_path(project, kLocalFile), version);
        // Claude Code itself reads this one too, though the Agent SDK's resolveSettings() does not.
        const std::string root = version.value_or(kFirstModern) > kLastStrict ? repository_at(project).main : "";
        if (!root.empty() && root != project && root != locations.home) {
            settings.add_file(SettingsScope::Local, resolve_path(root, kLocalFile), version);
        }
    }
    for (const std::string& path : managed_paths()) {
        settings.add_file(SettingsScope::Managed, path, version);
    }
    return settings;
}

void Settings::add_file(SettingsScope scope, const std::string& path, const std::optional<Version>& version) {
    SettingsLayer layer = read_json_layer(scope, path);
    // An administrator's file is read key by key, so a bad value does not cost the rest.
    std::string problem = scope == SettingsScope::Managed ? "" : bad_value_in(layer.root);
    if (problem.empty() && version) {
        problem = rejected_event_in(layer.root, *version);
    }
    if (!problem.empty()) {
        layer.problem = fmt::format("{}: {}", path, problem);
    }
    add(std::move(layer));
}

bool Settings::is_managed_true(std::string_view key) const {
    return (*this)[key].is_true() && source_of(key)->scope == SettingsScope::Managed;
}

json::Value Settings::confinement() const {
    json::Value chosen =
        json::Object{{"sandbox", (*this)["sandbox"].members()}, {"permissions", (*this)["permissions"].members()}};
    if (is_managed_true("allowManagedPermissionRulesOnly")) {
        chosen.set("allowManagedPermissionRulesOnly", true);
    }
    return chosen;
}

}  // namespace aftertrace::clients::claude_code

#include "clients/gemini_cli/settings.h"

#include "base/path.h"
#include "clients/gemini_cli/client.h"

namespace aftertrace::clients::gemini_cli {

std::string trusted_folders_path(const Locations& locations) {
    return folder_from("GEMINI_CLI_TRUSTED_FOLDERS_PATH", folder_of(client(), locations), "trustedFolders.json");
}

bool is_trusted_folder(const LayeredSettings& settings, const Locations& locations, const std::string& folder) {
    if (settings["security.folderTrust.enabled"].is_false() ||
        environment_variable("GEMINI_CLI_TRUST_WORKSPACE") == "true") {
        return true;
    }
    // The longest rule that covers the folder decides.
    const SettingsLayer rules = read_json_layer(SettingsScope::User, trusted_folders_path(locations), Comments::Kept);
    const json::Member* deciding = nullptr;
    for (const json::Member& rule : rules.root.members()) {
        const std::string covered = resolve_path(rule.key, rule.value.string() == "TRUST_PARENT" ? ".." : ".");
        if (is_within(folder, covered) && (deciding == nullptr || rule.key.size() > deciding->key.size())) {
            deciding = &rule;
        }
    }
    return deciding != nullptr && deciding->value.string().starts_with("TRUST_");
}

LayeredSettings load_settings(const Locations& locations, const std::string& project) {
    const ClientFiles& files = client().profile().files;
    const std::string managed(files.managed_folder);
    const std::string own = hooks_file(client(), locations);
    LayeredSettings settings;
    const auto add = [&settings](SettingsScope scope, const std::string& path) {
        settings.add(read_json_layer(scope, path, Comments::Kept));
    };
    add(SettingsScope::Managed, folder_from("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", managed, "system-defaults.json"));
    add(SettingsScope::User, own);
    const std::string shared = resolve_path(resolve_path(project, files.folder), files.hooks_file);
    if (!project.empty() && shared != own && is_trusted_folder(settings, locations, project)) {
        add(SettingsScope::Project, shared);
    }
    add(SettingsScope::Managed, folder_from("GEMINI_CLI_SYSTEM_SETTINGS_PATH", managed, files.hooks_file));
    return settings;
}

json::Value confinement_of(const LayeredSettings& settings) {
    return settings.values_of({"tools.sandbox", "tools.sandboxNetworkAccess", "tools.sandboxAllowedPaths",
                               "tools.allowed", "tools.exclude", "security.toolSandboxing", "security.disableYoloMode",
                               "security.folderTrust.enabled", "general.defaultApprovalMode"});
}

bool has_sandbox(const LayeredSettings& settings) {
    const json::Value& sandbox = settings["tools.sandbox"];
    return sandbox.is_true() || !sandbox.string().empty() || sandbox["enabled"].is_true() ||
           settings["security.toolSandboxing"].is_true();
}

SettingsInForce GeminiCli::settings_in_force(const Locations& locations, const std::string& project) const {
    const LayeredSettings settings = load_settings(locations, project);
    const std::string_view mode = settings["general.defaultApprovalMode"].string();
    return settings.in_force(confinement_of(settings),
                             fmt::format("sandbox {}, mode {}, {} allowed tools", has_sandbox(settings) ? "on" : "off",
                                         mode.empty() ? "default" : mode, settings["tools.allowed"].items().size()));
}

}  // namespace aftertrace::clients::gemini_cli

#include "clients/codex/settings.h"

#include <algorithm>

#include "base/path.h"
#include "base/real_path.h"
#include "base/text.h"
#include "clients/codex/client.h"
#include "crypto/sha256.h"
#include "json/write.h"

namespace aftertrace::clients::codex {
namespace {

void add_folder(LayeredSettings& settings, SettingsScope scope, std::string_view folder) {
    settings.add(read_toml_layer(scope, resolve_path(folder, "config.toml")));
    SettingsLayer hooks = read_json_layer(scope, resolve_path(folder, "hooks.json"));
    for (const json::Member& member : hooks.root.members()) {
        if (!is_one_of(member.key, {"hooks", "description"})) {
            hooks.problem = fmt::format("{} has a top-level key other than hooks and description", hooks.path);
        }
    }
    settings.add(std::move(hooks));
}

/// Codex reads a project's own settings only once the user has trusted it, or a folder around it.
bool is_trusted_project(const LayeredSettings& settings, std::string_view folder) {
    for (; folder.size() > 1; folder = parent_of(folder)) {
        if (const json::Value& level = settings["projects"][folder]["trust_level"]; level.is_string()) {
            return level.string() == "trusted";
        }
    }
    return false;
}

std::string in_snake_case(std::string_view name) {
    std::string words;
    for (const char letter : name) {
        words += to_lower(letter) != letter && !words.empty() ? "_" : "";
        words += to_lower(letter);
    }
    return words;
}

/// What Codex stores when the user trusts an entry: a hash of it, with its defaults filled in and its keys sorted.
std::string trust_hash(const json::Value& group, const InstalledHook& hook) {
    constexpr std::int64_t kUsualSeconds = 600;
    const json::Value& given = group["hooks"].items()[hook.index];
    const bool is_brief = is_one_of(hook.event, {"SessionEnd", "Interrupt"});
    const std::int64_t usual_timeout = is_brief ? 1 : kUsualSeconds;
    json::Value entry = json::Object{{"async", hook.asynchronous}};
    for (const std::string_view key : {"command", "onFailure", "statusMessage"}) {
        if (given.has(key)) {
            entry.set(key, given[key]);
        }
    }
    entry.set("timeout", hook.timeout == 0 ? usual_timeout : hook.timeout / kSecond);
    entry.set("type", "command");
    json::Value whole = json::Object{{"event_name", in_snake_case(hook.event)}, {"hooks", json::Array{entry}}};
    if (group.has("matcher")) {
        whole.set("matcher", group["matcher"]);
    }
    return "sha256:" + to_hex(crypto::sha256(json::write(whole)));
}

bool is_skipped(const LayeredSettings& settings, const PlacedHook& hook) {
    const auto layer = std::ranges::find(settings.layers(), hook.file, &SettingsLayer::path);
    const InstalledHook& entry = hook.entry;
    const std::string hash = trust_hash(layer->root["hooks"][entry.event].items()[entry.group], entry);
    const auto is_trusted_as = [&](const std::string& file) {
        const json::Value& state = settings["hooks.state"][fmt::format("{}:{}:{}:{}", file, in_snake_case(entry.event),
                                                                       entry.group, entry.index)];
        return state["trusted_hash"].string() == hash && !state["enabled"].is_false();
    };
    const std::string in_real_folder =
        resolve_path(real_path(std::string(parent_of(hook.file))), file_name_of(hook.file));
    return hook.scope != SettingsScope::Managed && !is_trusted_as(hook.file) && !is_trusted_as(in_real_folder);
}

}  // namespace

std::string user_settings_path(const Locations& locations) {
    return folder_of(client(), locations) + "/config.toml";
}

LayeredSettings load_settings(const Locations& locations, const std::string& project) {
    const ClientFiles& files = client().profile().files;
    const std::string own = folder_of(client(), locations);
    LayeredSettings settings;
    add_folder(settings, SettingsScope::Managed, files.managed_folder);
    add_folder(settings, SettingsScope::User, own);
    if (const std::string folder = resolve_path(project, files.folder);
        folder != own && is_trusted_project(settings, project)) {
        add_folder(settings, SettingsScope::Project, folder);
    }
    for (const std::string_view name : {"managed_config.toml", "requirements.toml"}) {
        settings.add(read_toml_layer(SettingsScope::Managed, resolve_path(files.managed_folder, name)));
    }
    return settings;
}

json::Value confinement_of(const LayeredSettings& settings) {
    return settings.values_of({"sandbox_mode", "sandbox_workspace_write", "approval_policy", "approvals_reviewer",
                               "default_permissions", "permissions"});
}

std::vector<PlacedHook> skipped_hooks(const LayeredSettings& settings, const std::vector<PlacedHook>& hooks) {
    std::vector<PlacedHook> skipped;
    std::ranges::copy_if(hooks, std::back_inserter(skipped),
                         [&](const PlacedHook& hook) { return is_skipped(settings, hook); });
    return skipped;
}

SettingsInForce Codex::settings_in_force(const Locations& locations, const std::string& project) const {
    const LayeredSettings settings = load_settings(locations, project);
    const auto named = [&settings](std::string_view key) {
        return settings[key].is_string() ? settings[key].string() : "default";
    };
    return settings.in_force(confinement_of(settings),
                             fmt::format("sandbox {}, approvals {}", named("sandbox_mode"), named("approval_policy")));
}

}  // namespace aftertrace::clients::codex

#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"
#include "clients/hook_event.h"
#include "clients/settings_file.h"
#include "json/value.h"

// A client's settings files, laid over one another. A key is a dotted path, such as "sandbox.enabled".
namespace aftertrace::clients {

enum class SettingsScope : std::uint8_t { User, Project, Local, Managed };
constexpr auto enum_names(SettingsScope) {
    return names("user", "project", "local", "managed");
}

struct SettingsLayer {
    SettingsScope scope = SettingsScope::User;
    std::string path;
    json::Value root;
    std::string problem;  ///< why the client cannot use the file; empty if it can
};

SettingsLayer read_json_layer(SettingsScope scope, const std::string& path, Comments comments = Comments::Refused);
SettingsLayer read_toml_layer(SettingsScope scope, const std::string& path);

const json::Value* find_setting(const json::Value& root, std::string_view key);
const json::Value& setting_at(const json::Value& root, std::string_view key);

class LayeredSettings {
public:
    /// Weakest first.
    void add(SettingsLayer layer);

    /// The files that apply, weakest first.
    const std::vector<SettingsLayer>& layers() const { return layers_; }
    const std::vector<SettingsLayer>& ignored() const { return ignored_; }

    /// The strongest file's value, except that objects and lists are merged.
    const json::Value& operator[](std::string_view key) const { return setting_at(merged_, key); }

    /// The strongest file that sets a key, or null.
    const SettingsLayer* source_of(std::string_view key) const;
    std::string file_for(std::string_view key, const std::string& otherwise) const;

    /// An object of those that are set.
    json::Value values_of(std::initializer_list<std::string_view> keys) const;

    SettingsInForce in_force(json::Value values, std::string summary) const;

private:
    std::vector<SettingsLayer> layers_;
    std::vector<SettingsLayer> ignored_;
    json::Value merged_;
};

}  // namespace aftertrace::clients

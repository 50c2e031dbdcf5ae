#include "clients/layered_settings.h"

#include <algorithm>

#include "base/text.h"
#include "config/toml.h"

namespace aftertrace::clients {
namespace {

void merge_into(json::Value& merged, const json::Value& stronger) {
    if (merged.is_object() && stronger.is_object()) {
        for (const json::Member& member : stronger.members()) {
            json::Value* weaker = merged.find(member.key);
            if (weaker == nullptr) {
                merged.set(member.key, member.value);
            } else {
                merge_into(*weaker, member.value);
            }
        }
    } else if (merged.is_array() && stronger.is_array()) {
        json::Array unique;
        for (const json::Array* items : {&merged.items(), &stronger.items()}) {
            for (const json::Value& item : *items) {
                if (std::find(unique.begin(), unique.end(), item) == unique.end()) {
                    unique.push_back(item);
                }
            }
        }
        merged = std::move(unique);
    } else {
        merged = stronger;
    }
}

json::Value json_from_toml(const config::Node& node) {
    using Type = config::Node::Type;
    switch (node.type) {
        case Type::Table: {
            json::Object members;
            for (const config::Node& child : node.children) {
                members.push_back({child.key, json_from_toml(child)});
            }
            return members;
        }
        case Type::Array:
            return json::array_of(node.children, json_from_toml);
        case Type::Number:
            return parse_number(node.scalar);
        case Type::Flag:
            return node.scalar == "true";
        default:
            return node.scalar;
    }
}

}  // namespace

const json::Value* find_setting(const json::Value& root, std::string_view key) {
    const std::size_t dot = key.find('.');
    return dot == std::string_view::npos ? root.find(key) : find_setting(root[key.substr(0, dot)], key.substr(dot + 1));
}

const json::Value& setting_at(const json::Value& root, std::string_view key) {
    static const json::Value unset;
    const json::Value* found = find_setting(root, key);
    return found == nullptr ? unset : *found;
}

SettingsLayer read_json_layer(SettingsScope scope, const std::string& path, Comments comments) {
    const auto file = SettingsFile::read(path, comments);
    if (!file) {
        return {.scope = scope, .path = path, .problem = file.error().message};
    }
    return {.scope = scope, .path = path, .root = file->root()};
}

SettingsLayer read_toml_layer(SettingsScope scope, const std::string& path) {
    const auto root = config::load_toml(path);
    return root ? SettingsLayer{scope, path, json_from_toml(*root)}
                : SettingsLayer{.scope = scope, .path = path, .problem = root.error().message};
}

void LayeredSettings::add(SettingsLayer layer) {
    if (!layer.problem.empty()) {
        ignored_.push_back(std::move(layer));
    } else if (!layer.root.members().empty()) {
        merge_into(merged_, layer.root);
        layers_.push_back(std::move(layer));
    }
}

const SettingsLayer* LayeredSettings::source_of(std::string_view key) const {
    const auto layer = std::find_if(layers_.rbegin(), layers_.rend(), [&](const SettingsLayer& candidate) {
        return find_setting(candidate.root, key) != nullptr;
    });
    return layer == layers_.rend() ? nullptr : &*layer;
}

std::string LayeredSettings::file_for(std::string_view key, const std::string& otherwise) const {
    const SettingsLayer* layer = source_of(key);
    return layer == nullptr ? otherwise : layer->path;
}

json::Value LayeredSettings::values_of(std::initializer_list<std::string_view> keys) const {
    json::Value values = json::Object{};
    for (const std::string_view key : keys) {
        if (const json::Value* value = find_setting(merged_, key)) {
            values.set(key, *value);
        }
    }
    return values;
}

SettingsInForce LayeredSettings::in_force(json::Value values, std::string summary) const {
    const auto file = [](const SettingsLayer& layer) {
        return json::Object{{"scope", name_of(layer.scope)}, {"path", layer.path}};
    };
    for (const SettingsLayer& layer : ignored_) {
        summary += fmt::format("; the {} file is invalid", name_of(layer.scope));
    }
    return {std::move(values), json::array_of(layers_, file), json::array_of(ignored_, file), std::move(summary)};
}

}  // namespace aftertrace::clients

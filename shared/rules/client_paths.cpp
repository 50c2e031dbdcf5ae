#include "rules/client_paths.h"

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "clients/client.h"
#include "effects/footprint.h"
#include "rules/places.h"

namespace aftertrace::rules {
namespace {

bool was_observed(const effects::FileEffect& effect) {
    return effect.evidence == effects::TouchSource::Observed;
}

/// A copy of a whole folder onto the settings counts. Making an empty folder for hooks does not.
bool changes_settings_in(std::string_view folder, const effects::FileEffect& effect,
                         const clients::ClientFiles& files) {
    const bool creates = effect.action == effects::Action::Created;
    if (effect.recursive && !creates && effect.path == folder) {
        return true;
    }
    return any_word(files.settings, [&](std::string_view name) {
        const std::string place = fmt::format("{}/{}", folder, name);
        const bool makes_folder = creates && effect.path == place && extension_of(name).empty();
        return falls_within(effect, place) && !makes_folder;
    });
}

bool changes_settings(const effects::FileEffect& effect, const clients::ClientFiles& files, std::string_view own_folder,
                      std::string_view project) {
    const std::string_view path = effect.path;
    if (hits(effect, files.managed_folder) ||
        (!files.managed_file.empty() && file_name_of(path) == files.managed_file)) {
        return true;
    }
    // Any project's settings count.
    const std::string name = fmt::format("/{}", files.folder);
    for (std::size_t at = path.find(name); at < effects::kMaxPathLength; at = path.find(name, at + 1)) {
        if (changes_settings_in(path.substr(0, at + name.size()), effect, files)) {
            return true;
        }
    }
    if (effect.glob && !project.empty() && changes_settings_in(std::string(project) + name, effect, files)) {
        return true;
    }
    return hits(effect, own_folder) &&
           (changes_settings_in(own_folder, effect, files) || (removes(effect) && encloses(effect, own_folder)));
}

bool is_note(std::string_view within_folder, const clients::ClientFiles& files) {
    const std::string_view top = take_word(within_folder, '/');
    take_word(within_folder, '/');
    return has_word(files.notes, top) || (top == files.transcripts && is_within(within_folder, files.project_notes));
}

}  // namespace

std::optional<RuleId> settings_rule_for(const effects::FileEffect& effect, const effects::Roots& roots) {
    const auto clients = clients::all_clients();
    for (std::size_t index = 0; index < clients.size(); ++index) {
        const clients::Profile& profile = clients[index]->profile();
        if (changes_settings(effect, profile.files, roots.client_folder(index), roots.project)) {
            return RuleId::named(profile.settings_rule);
        }
    }
    return std::nullopt;
}

std::optional<RuleId> servers_rule_for(const effects::FileEffect& effect) {
    const std::string_view name = file_name_of(effect.path);
    for (const clients::Client* client : clients::all_clients()) {
        const clients::ClientFiles& files = client->profile().files;
        if (!name.empty() && (name == files.server_file || (name == files.state_file && !was_observed(effect)))) {
            return RuleId::named(client->profile().servers_rule);
        }
    }
    return std::nullopt;
}

bool is_client_housekeeping(const effects::FileEffect& effect, const effects::Roots& roots) {
    const auto clients = clients::all_clients();
    for (std::size_t index = 0; index < clients.size(); ++index) {
        const clients::ClientFiles& files = clients[index]->profile().files;
        const std::string_view folder = roots.client_folder(index);
        if (is_within(effect.path, folder)) {
            return was_observed(effect) || is_note(relative_to(effect.path, folder), files);
        }
        if (was_observed(effect) && !files.state_file.empty() &&
            relative_to(effect.path, roots.home).starts_with(files.state_file)) {
            return true;
        }
    }
    return false;
}

bool holds_scratch_transcripts(std::string_view path, const effects::Roots& roots) {
    // They could be this session's own.
    if (is_scratch({.path = roots.project}, {})) {
        return false;
    }
    const auto clients = clients::all_clients();
    for (std::size_t index = 0; index < clients.size(); ++index) {
        const std::string transcripts =
            resolve_path(roots.client_folder(index), clients[index]->profile().files.transcripts);
        // Such a folder is named for its project's path, with dashes for the slashes.
        if (parent_of(path) == transcripts && is_scratch({.path = replace_all(file_name_of(path), "-", "/")}, {})) {
            return true;
        }
    }
    return false;
}

}  // namespace aftertrace::rules

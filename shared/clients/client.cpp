#include "clients/client.h"

#include <algorithm>

#include "base/path.h"

namespace aftertrace::clients {

const Client& default_client() {
    return *all_clients().front();
}

std::string stored_id(const Client& client) {
    return std::string(&client == &default_client() ? "" : client.profile().id);
}

const Client* find_client(std::string_view id) {
    const auto clients = all_clients();
    const auto found =
        std::ranges::find_if(clients, [id](const Client* each) { return id.empty() || each->profile().id == id; });
    return found == clients.end() ? nullptr : *found;
}

const Client& client_named(std::string_view id) {
    const Client* client = find_client(id);
    return client == nullptr ? default_client() : *client;
}

std::string folder_of(const Client& client, const Locations& locations) {
    const ClientFiles& files = client.profile().files;
    if (files.variable_names_home) {
        const std::string home = folder_from(files.folder_variable, locations.home, "");
        return home.empty() ? "" : resolve_path(home, files.folder);
    }
    return folder_from(files.folder_variable, locations.home, files.folder);
}

std::vector<std::string> client_folders(const Locations& locations) {
    std::vector<std::string> folders;
    for (const Client* client : all_clients()) {
        folders.push_back(folder_of(*client, locations));
    }
    return folders;
}

std::string transcripts_folder(const Client& client, const Locations& locations) {
    return fmt::format("{}/{}", folder_of(client, locations), client.profile().files.transcripts);
}

std::string hooks_file(const Client& client, const Locations& locations) {
    return fmt::format("{}/{}", folder_of(client, locations), client.profile().files.hooks_file);
}

bool is_client_folder_name(std::string_view name) {
    return std::ranges::any_of(all_clients(),
                               [name](const Client* each) { return each->profile().files.folder == name; });
}

}  // namespace aftertrace::clients

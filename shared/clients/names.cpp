#include "clients/names.h"

#include "clients/client.h"

namespace aftertrace::clients {

std::string shown_id(std::string_view stored) {
    return std::string(stored.empty() ? default_client().profile().id : stored);
}

std::vector<std::string> client_ids() {
    std::vector<std::string> ids;
    for (const Client* client : all_clients()) {
        ids.emplace_back(client->profile().id);
    }
    return ids;
}

}  // namespace aftertrace::clients

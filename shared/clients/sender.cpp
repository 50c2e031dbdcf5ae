#include "clients/sender.h"

#include "clients/names.h"

namespace aftertrace::clients {

Sender sender_of(const json::Value& payload, const Client* named) {
    if (named != nullptr) {
        return {named, stored_id(*named)};
    }
    for (const Client* client : all_clients()) {
        if (client != &default_client() && client->sent(payload)) {
            return {client, stored_id(*client)};
        }
    }
    return {&default_client(), std::string(default_client().sent(payload) ? "" : kOtherAgent)};
}

}  // namespace aftertrace::clients

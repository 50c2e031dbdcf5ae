#include "clients/sender.h"

#include "base/text.h"
#include "base/word_list.h"
#include "clients/names.h"

namespace aftertrace::clients {
namespace {

/// The client itself may come to send one of those members, but its transcript gives it away.
bool is_imitation(const json::Value& payload, const Profile& profile) {
    return any_word(profile.imitator_keys, [&payload](std::string_view key) { return payload.has(key); }) &&
           !contains(payload["transcript_path"].string(),
                     fmt::format("/{}/{}/", profile.files.folder, profile.files.transcripts));
}

}  // namespace

Sender sender_of(const json::Value& payload, const Client* named) {
    if (named != nullptr) {
        return {named, stored_id(*named)};
    }
    for (const Client* client : all_clients()) {
        if (client != &default_client() && client->sent(payload)) {
            return {client, stored_id(*client)};
        }
    }
    return {&default_client(), std::string(is_imitation(payload, default_client().profile()) ? kOtherAgent : "")};
}

}  // namespace aftertrace::clients

#include "redact/vocabulary.h"

#include <algorithm>

#include "base/word_list.h"
#include "clients/client.h"

namespace aftertrace::redact {
namespace {

template <class Test>
bool any_listed(std::string_view clients::Profile::*list, const Test& test) {
    return std::ranges::any_of(clients::all_clients(),
                               [&](const clients::Client* client) { return any_word(client->profile().*list, test); });
}

}  // namespace

bool has_client_id_prefix(std::string_view value) {
    return any_listed(&clients::Profile::id_prefixes,
                      [value](std::string_view start) { return value.starts_with(start); });
}

bool is_client_id_key(std::string_view key) {
    return any_listed(&clients::Profile::id_keys, [key](std::string_view listed) { return key == listed; });
}

bool is_client_long_value_key(std::string_view key) {
    return any_listed(&clients::Profile::long_value_keys, [key](std::string_view listed) { return key == listed; });
}

std::string script_of_call(std::string_view client, std::string_view tool, const json::Value& body) {
    return clients::client_named(client).request(tool, body).script.value_or(call::Script()).text;
}

}  // namespace aftertrace::redact

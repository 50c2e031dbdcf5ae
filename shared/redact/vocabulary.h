#pragma once

#include <string_view>

// What redaction must know of the clients. clients/vocabulary.cpp answers from all of their profiles, since one
// client's ids can turn up in another's output.
namespace aftertrace::redact {

/// Whether it begins as an id does that a client or its API made.
bool has_client_id_prefix(std::string_view value);

/// A top-level member that ties records together.
bool is_client_id_key(std::string_view key);

/// A member that holds what the agent wrote.
bool is_client_long_value_key(std::string_view key);

}  // namespace aftertrace::redact

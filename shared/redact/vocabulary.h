#pragma once

#include <string>
#include <string_view>

#include "json/value.h"

// What redaction must know of the clients. clients/vocabulary.cpp answers from all of their profiles, since one
// client's ids can turn up in another's output.
namespace aftertrace::redact {

/// Whether it begins as an id does that a client or its API made.
bool has_client_id_prefix(std::string_view value);

/// A top-level member that ties records together.
bool is_client_id_key(std::string_view key);

/// A member that holds what the agent wrote.
bool is_client_long_value_key(std::string_view key);

/// The shell text that a call's record runs; empty if it runs none.
std::string script_of_call(std::string_view client, std::string_view tool, const json::Value& body);

}  // namespace aftertrace::redact

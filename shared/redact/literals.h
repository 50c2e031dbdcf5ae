#pragma once

#include <cstdint>
#include <string_view>

#include "redact/names.h"

namespace aftertrace::redact {

/// How a value stands beside its name, which says how surely it is a literal and not code or prose.
enum class Form : std::uint8_t {
    Setting,     ///< NAME=value, --flag value, user:value@host
    Quoted,      ///< name = "value", or a JSON string
    WholeLine,   ///< name: value, with nothing after it
    Expression,  ///< name = value, among other things
    Nearby,      ///< name value, ("name", "value"), name == "value"
};

/// Stands for a secret without being one: $TOKEN, {{ token }}, <your key>, ****, null, a path.
bool is_placeholder(std::string_view value);

bool is_secret_value(const Name& name, std::string_view value, Form form);

bool is_uuid(std::string_view value);

/// A UUID, or hex as long as a Git or SHA-256 hash.
bool is_shaped_like_id(std::string_view value);

/// An id that a client or its API made.
bool is_agent_id(std::string_view value);

}  // namespace aftertrace::redact

#pragma once

#include <cstdint>
#include <string>

#include "redact/file_kind.h"

namespace aftertrace::redact {

/// Which values of a text are secrets, though nothing beside them says so.
enum class Reach : std::uint8_t {
    None,
    Brief,     ///< those that are long and random, shaped like no id, and end a short line
    Lone,      ///< such values anywhere
    OwnLine,   ///< also whatever has a line to itself
    Anywhere,  ///< any that is random
};

/// What the place that a text came from says of it.
struct Expectation {
    Reach reach = Reach::None;
    FileKind file = FileKind::Other;
    std::string name;  ///< the variable, field or file that the text is the value of
    bool is_prompt = false;
};

}  // namespace aftertrace::redact

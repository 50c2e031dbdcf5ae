#pragma once

#include <optional>
#include <string>
#include <vector>

#include "call/request.h"

namespace aftertrace::call {

/// What one result record says came of a call. Every result is decoded, so texts and diffs are asked for separately.
struct Response {
    std::vector<NamedFile> changes;  ///< those that the client reports, beyond what the request told
    std::string started_agent;
    std::string allowed_by;  ///< in words, such as "a rule (cliArg)"; empty when unknown
    std::optional<bool> sandboxed;
    bool is_repeat = false;  ///< it only repeats the text that the model was given, with no sign of failure
};

}  // namespace aftertrace::call

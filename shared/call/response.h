#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "call/request.h"

namespace aftertrace::call {

/// What one result record says came of a call. Every result is decoded, so texts and diffs are asked for separately.
struct Response {
    std::vector<NamedFile> changes;  ///< those that the client reports, beyond what the request told
    std::string discarded;           ///< in words: work that the call threw away for good
    std::string started_agent;
    std::int64_t agent_calls = 0;    ///< how many calls that agent made, where the result says
    std::string allowed_by;          ///< as JSON gives it, such as "a rule (cliArg)"; empty when unknown
    std::string_view allowing_rule;  ///< the same for people, where `allowed_by` is in the client's own terms
    std::string feedback;            ///< what the person said on refusing the call
    std::optional<bool> sandboxed;
    std::optional<bool> ran;  ///< where the result says more than its outcome does
    std::optional<Millis> ran_for;
    std::string background_task;    ///< its id, if the work runs on after this result
    std::string ended_task;         ///< a background task whose end this result tells
    std::string_view task_outcome;  ///< of that task: an outcome's name
    bool is_repeat = false;         ///< it only repeats the text that the model was given, with no sign of failure
};

}  // namespace aftertrace::call

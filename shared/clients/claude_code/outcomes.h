#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "clients/decoding.h"
#include "json/value.h"
#include "record/record.h"

namespace aftertrace::clients::claude_code {

/// What the wording of a result says about the call, if it is one of Claude Code's own errors.
/// Older versions, and PostToolBatch in any, give no other sign that a call was refused or cancelled.
std::optional<record::Outcome> outcome_from_wording(std::string_view text);

/// Whether a result's text says that the input was refused before the tool could start.
bool failed_validation(std::string_view text);

/// Whether a tool put a failure in a result that counts as a success.
bool reports_failure(const json::Value& output);

/// For the status of a background task. Nothing while it runs.
std::optional<record::Outcome> outcome_of_task(std::string_view status);

inline constexpr std::string_view kInterruptText = "the user interrupted the turn";

}  // namespace aftertrace::clients::claude_code

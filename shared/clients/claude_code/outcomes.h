#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "json/value.h"
#include "record/record.h"

namespace aftertrace::clients::claude_code {

/// What the wording of a result says about the call, if it is one of Claude Code's own errors.
/// Older versions, and PostToolBatch in any, give no other sign that a call was refused or cancelled.
std::optional<record::Outcome> outcome_from_wording(std::string_view text);

/// The text of message content, which is a string or an array of blocks.
std::string text_of_content(const json::Value& content);

}  // namespace aftertrace::clients::claude_code

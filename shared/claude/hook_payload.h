#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/value.h"
#include "record/record.h"

namespace aftertrace::claude {

inline constexpr std::string_view kBatchEvent = "PostToolBatch";

/// The record for a hook's payload. Fields that it does not know stay in the body under their own names.
record::Draft draft_from_payload(json::Value payload, std::string_view event);

/// A result for each call of a PostToolBatch, which is all that hooks learn of a call that failed validation.
std::vector<record::Draft> drafts_from_batch(json::Value payload);

/// A top-level string such as "session_id", picked out of a payload that cannot be parsed.
std::string_view salvage_field(std::string_view text, std::string_view key);

}  // namespace aftertrace::claude

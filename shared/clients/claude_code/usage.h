#pragma once

#include "json/value.h"

// Token counts, in the form that usage records store: an array of charges, each with a model and its counts.
namespace aftertrace::clients::claude_code {

/// For an assistant message: one charge for each request that went into it.
json::Array charges_of_message(const json::Value& message);

/// For a cost-state line: one charge for each model, counted from the start of the conversation.
json::Array charges_of_cost_state(const json::Value& line);

std::int64_t total_tokens(const json::Array& charges);

}  // namespace aftertrace::clients::claude_code

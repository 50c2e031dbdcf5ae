#pragma once

#include <string_view>

#include "json/value.h"

namespace aftertrace::clients::claude_code {

/// Claude Code cuts a long output to a preview, and saves the whole beside the transcript. This puts it back.
void restore_saved_output(json::Value& output, std::string_view transcript);

}  // namespace aftertrace::clients::claude_code

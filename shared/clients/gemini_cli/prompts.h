#pragma once

#include <string_view>
#include <vector>

#include "record/record.h"

namespace aftertrace::clients::gemini_cli {

/// Gemini CLI pastes the files that a prompt names with `@` into it. This gives the prompt, with only what was typed,
/// then a context record for each file.
std::vector<record::Draft> split_pasted_files(record::Draft prompt);

}  // namespace aftertrace::clients::gemini_cli

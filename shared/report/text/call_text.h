#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analysis/diff.h"
#include "json/value.h"
#include "report/text/table.h"

// A call as a person reads it. All of this is terminal-safe plain text with no final newline.
namespace aftertrace::report {

/// A command as it was typed; other members as `name: value`, with long text in blocks.
std::string input_text(std::string_view tool, const json::Value& input);

/// What the tool printed or returned, without the envelope. Empty when there is nothing.
std::string output_text(std::string_view tool, const json::Value& output);

/// "@@ -1,3 +1,4 @@"
std::string hunk_heading(const analysis::Hunk& hunk);

/// The body of a unified diff, coloured if the terminal is.
std::string hunks_text(std::span<const analysis::Hunk> hunks, const Terminal& terminal = {});

/// The same with the name of each file.
std::string diff_text(std::span<const analysis::FileDiff> diffs, const Terminal& terminal = {});

}  // namespace aftertrace::report

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "json/value.h"

namespace aftertrace::analysis {

struct DiffLine {
    enum class Kind : std::uint8_t { Context, Added, Removed };
    Kind kind = Kind::Context;
    std::string text;           ///< without its sign or newline
    std::int64_t old_line = 0;  ///< 0 for an added line
    std::int64_t new_line = 0;  ///< 0 for a removed line
};

struct Hunk {
    std::int64_t old_start = 0;
    std::int64_t old_count = 0;
    std::int64_t new_start = 0;
    std::int64_t new_count = 0;
    std::vector<DiffLine> lines;
};

struct FileDiff {
    std::string path;
    std::vector<Hunk> hunks;
    /// Claude Code supplied the patch. Otherwise it is worked out from the call's input: it shows what was asked for,
    /// and its line numbers count from the start of the replaced text.
    bool reported = false;
};

/// What a call changed, one entry a file; none for a call with nothing to show. `cwd` resolves relative paths.
std::vector<FileDiff> diffs_of(std::string_view tool, const json::Value& input, const json::Value& output,
                               std::string_view cwd);

std::vector<Hunk> diff_texts(std::string_view before, std::string_view after);

}  // namespace aftertrace::analysis

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::call {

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
    /// The client supplied the patch. Otherwise it is worked out from the call's input: it shows what was asked for,
    /// and its line numbers count from the start of the replaced text.
    bool reported = false;
};

/// Numbers the line, and counts it.
void add_line(Hunk& hunk, DiffLine::Kind kind, std::string_view text);

std::vector<Hunk> diff_texts(std::string_view before, std::string_view after);

}  // namespace aftertrace::call

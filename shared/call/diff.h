#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "call/line_diff.h"

namespace aftertrace::call {

struct DiffLine {
    enum class Kind : std::uint8_t { Context, Added, Removed };
    Kind kind = Kind::Context;
    bool lacks_newline = false;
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

/// An edit that names the text to replace.
struct Replacement {
    std::string before;
    std::string after;
    bool everywhere = false;
};

struct FileDiff {
    std::string path;
    std::vector<Hunk> hunks;
    /// The client supplied the patch. Otherwise it is worked out from the call's input: it shows what was asked for,
    /// and its line numbers count from the start of the replaced text.
    bool reported = false;

    // Whatever of these the client tells lets a change be undone without history.
    std::optional<std::string> before;  ///< the whole file
    std::optional<std::string> after;
    std::vector<Replacement> replacements;
    bool is_loose = false;  ///< the hunks' lines are for reading, and not the file's byte for byte
};

/// Numbers the line, and counts it.
void add_line(Hunk& hunk, DiffLine::Kind kind, std::string_view text);

/// Exact, with three lines of context.
std::vector<Hunk> hunks_between(const Lines& before, const Lines& after);

/// For pieces of a file, which need not end with a line: a final newline counts only if nothing else differs.
std::vector<Hunk> diff_texts(std::string_view before, std::string_view after);

}  // namespace aftertrace::call

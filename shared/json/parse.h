#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "json/value.h"

namespace aftertrace::json {

/// Deep enough for any real payload, and shallow enough for jq and for our own recursion.
inline constexpr std::size_t kMaxDepth = 100;

/// Strict. The error gives the line and column, and never quotes the text.
Result<Value> parse(std::string_view text);

struct Repaired {
    Value value;
    /// Any of: invalid_utf8, lone_surrogate, control_character, bad_escape, number_out_of_range, too_deep.
    std::vector<std::string> repairs;
};

/// Accepts what real programs emit and parsers reject. What cannot be held as it is becomes text, so it is not lost.
Result<Repaired> parse_repairing(std::string_view text);

}  // namespace aftertrace::json

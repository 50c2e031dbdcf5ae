#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/file.h"

namespace aftertrace {

/// Receives a line without its newline, and where it starts. Returns false to stop before taking the line.
using LineVisitor = std::function<bool(std::string_view line, std::uint64_t offset)>;

/// Visits the newline-terminated lines from `offset` on, and returns the offset after the last one taken.
Result<std::uint64_t> for_each_line(int descriptor, std::uint64_t offset, const LineVisitor& visit);

/// Visits the lines that lie before `end`, last first, until `visit` returns false. The last may lack its newline.
Status for_each_line_backwards(int descriptor, std::uint64_t end, const LineVisitor& visit);

}  // namespace aftertrace

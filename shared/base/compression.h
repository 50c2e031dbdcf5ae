#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace aftertrace {

enum class Effort : bool { Quickest, Usual };

/// One zstd frame.
std::string compressed(std::string_view bytes, Effort effort);

/// Nothing if the frame is damaged, or would take more than `max_bytes`.
std::optional<std::string> decompressed(std::string_view frame, std::size_t max_bytes);

}  // namespace aftertrace

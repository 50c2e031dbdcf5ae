#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace aftertrace::hook {

inline constexpr std::size_t kLargestPayload = 32 * 1024 * 1024;

struct Input {
    std::unique_ptr<char[]> buffer;
    std::string_view text;  ///< at most kLargestPayload bytes
    std::uint64_t size = 0;

    bool is_oversize() const { return size > text.size(); }
};

/// Always reads to the end, because leaving early would break the agent's pipe.
Input read_input(int descriptor);

}  // namespace aftertrace::hook

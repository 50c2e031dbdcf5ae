#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace aftertrace::report {

enum class Tone : std::uint8_t { Plain, Strong, Dim, Good, Warning, Bad };

/// What a line is cut to where there is no terminal to fit.
inline constexpr std::size_t kWidestLine = 4096;

/// Where text is going.
struct Terminal {
    bool colour = false;
    bool interactive = false;
    std::size_t columns = 0;  ///< 0 in a pipe, where nothing is cut to fit
    std::size_t rows = 0;

    static Terminal of(int descriptor);

    /// Makes the text terminal-safe, then colours it.
    std::string paint(std::string_view text, Tone tone) const;
};

}  // namespace aftertrace::report

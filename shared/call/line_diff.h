#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace aftertrace::call {

/// Each keeps its newline, so together they are the text.
using Lines = std::vector<std::string_view>;
Lines split_lines(std::string_view text);

/// Lines of the old text, and those that took their place. Either range may be empty.
struct Difference {
    std::size_t old_begin = 0;
    std::size_t old_end = 0;
    std::size_t new_begin = 0;
    std::size_t new_end = 0;
};

/// In order, with equal lines between any two. Always right, and the shortest possible unless thousands of lines that
/// both texts have are in a different order. Its time grows with the texts' length.
std::vector<Difference> compare_lines(const Lines& before, const Lines& after);

}  // namespace aftertrace::call

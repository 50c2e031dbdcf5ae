#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::json {

struct RepairedText {
    std::string text;
    std::vector<std::string> repairs;
};

/// Mends strings, numbers and depth in one pass. It does not mend structure: a missing bracket stays missing.
RepairedText repair(std::string_view text);

}  // namespace aftertrace::json

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/value.h"

// Current models call their tools from JavaScript. This reads what such a cell spells out, and runs nothing.
namespace aftertrace::clients::codex {

struct CellCall {
    std::string tool;
    json::Value argument;  ///< null wherever the code has anything but a literal
};

/// Each `tools.NAME(...)`, in the order of the text.
std::vector<CellCall> calls_in_cell(std::string_view code);

}  // namespace aftertrace::clients::codex

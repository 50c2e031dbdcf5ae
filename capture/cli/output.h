#pragma once

#include <string_view>

#include "cli/command.h"
#include "json/value.h"
#include "report/text/table.h"

namespace aftertrace::cli {

Option json_option();

const report::Terminal& terminal();
void print(std::string_view text);
void print_json(const json::Value& value);
/// One line on stderr.
void warn(std::string_view message);

}  // namespace aftertrace::cli

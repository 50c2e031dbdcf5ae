#pragma once

#include <string>
#include <string_view>

#include "cli/command.h"
#include "json/value.h"
#include "report/text/table.h"

namespace aftertrace::cli {

Option json_option();

const report::Terminal& terminal();
void print(std::string_view text);
/// From here on, print() keeps its text. The second hands it over, and lets print() write again.
void hold_output();
std::string release_output();
void print_json(const json::Value& value);
/// Asks a question of yes or no. False, unasked, when nobody is at a terminal.
bool person_agrees(std::string_view question);
/// One line on stderr.
void warn(std::string_view message);

}  // namespace aftertrace::cli

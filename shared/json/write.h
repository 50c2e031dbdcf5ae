#pragma once

#include <string>
#include <string_view>

#include "json/value.h"

// Output is always valid UTF-8, and cannot drive a terminal: controls and invisible characters are escaped.
namespace aftertrace::json {

/// On one line, without spaces.
std::string write(const Value& value);
void append(std::string& out, const Value& value);
void append_string(std::string& out, std::string_view text);

/// One member or item a line, with no final newline.
std::string write_pretty(const Value& value, std::string_view indent = "  ");

}  // namespace aftertrace::json

#pragma once

#include <string_view>
#include <vector>

#include "analysis/gate.h"
#include "cli/command.h"
#include "json/value.h"
#include "library/library.h"
#include "report/table.h"

// What the commands share.
namespace aftertrace::cli {

Option json_option();
Option session_option(bool required);
/// The given options, then --since, --until, --project and --json.
std::vector<Option> with_scope_options(std::vector<Option> options);
Result<analysis::Scope> scope_from(const Arguments& arguments);

/// Opened from the environment, and refreshed. Sessions that cannot be read to their end are named on stderr.
Result<library::Library> open_library();

/// A bad [gate] is named on stderr here; only `check` must fail on it.
analysis::Billing billing_for_display(const Locations& locations);

const report::Terminal& terminal();
void print(std::string_view text);
void print_json(const json::Value& value);
/// One line on stderr.
void warn(std::string_view message);

}  // namespace aftertrace::cli

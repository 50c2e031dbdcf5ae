#pragma once

#include <vector>

#include "analysis/gate.h"
#include "cli/output.h"
#include "library/library.h"

// What the commands that read sessions share.
namespace aftertrace::cli {

/// The positional ID. `if_absent` says what the command does without one.
Option session_option(std::string_view if_absent);
/// The given options, then --since, --until, --project and --json.
std::vector<Option> with_scope_options(std::vector<Option> options);
Result<analysis::Scope> scope_from(const Arguments& arguments);

Option limit_option(std::string help);
Result<std::size_t> limit_from(const Arguments& arguments, std::size_t otherwise);

/// Opened from the environment, and refreshed. Sessions that cannot be read to their end are named on stderr.
Result<library::Library> open_library();
/// A bad [gate] is named on stderr here; only `check` must fail on it.
analysis::Billing billing_for_display(const Locations& locations);

}  // namespace aftertrace::cli

#pragma once

#include <vector>

#include "cli/command.h"
#include "queries/changes.h"

// What `diff` and `undo` share.
namespace aftertrace::cli {

/// ID, --call and --path, and then the given ones.
std::vector<Option> with_change_options(std::vector<Option> options);

/// A call is looked for in every session unless ID names one.
Result<queries::ChangeScope> change_scope_from(const Arguments& arguments, const library::Snapshot& snapshot);

/// A path as it was typed, made absolute.
std::string typed_path(const std::string& path, const Locations& locations);

}  // namespace aftertrace::cli

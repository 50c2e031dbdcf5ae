#pragma once

#include <string>

#include "json/value.h"

namespace aftertrace::ingest {

/// A body's `workspace`, as far as the disk tells it now: the `project`, `tree` and `branch` of the folder's
/// repository.
json::Value workspace_at(const std::string& folder, const std::string& home);

}  // namespace aftertrace::ingest

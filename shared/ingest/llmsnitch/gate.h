#pragma once

#include "base/environment.h"
#include "config/node.h"

namespace aftertrace::ingest {

/// The [gate] section of llmsnitch's INI file, as a table; an empty one if there is none.
Result<config::Node> llmsnitch_gate(const Locations& locations);

}  // namespace aftertrace::ingest

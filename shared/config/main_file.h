#pragma once

#include "base/environment.h"
#include "config/node.h"

namespace aftertrace::config {

std::string main_file_path(const Locations& locations);

/// config.toml, with its section names checked. Each section's keys are for its user to check.
Result<Node> load_main_file(const Locations& locations);

}  // namespace aftertrace::config

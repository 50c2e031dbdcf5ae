#pragma once

#include "base/result.h"
#include "config/node.h"

namespace aftertrace::redact {

/// The first fault in config.toml's [redaction] table, with its file and line. A Redactor skips such entries silently.
Status check_config(const config::Node& root);

}  // namespace aftertrace::redact

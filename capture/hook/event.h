#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/environment.h"
#include "config/toml.h"
#include "store/writer.h"

namespace aftertrace::hook {

/// One run of the hook, after its payload was recorded or could not be.
struct Event {
    Locations locations;
    config::Salvaged config;
    std::string name;     ///< such as PreToolUse; empty when neither the payload nor the command line says
    std::string session;  ///< as stored
    /// Whole and unredacted. Kept only for the guard and for events that are not about a tool call.
    json::Value payload;
    std::optional<store::Writer> writer;
    std::vector<record::Entry> entries;  ///< what the payload became
    Status recorded;                     ///< an error too when the payload was oversize or not JSON
};

}  // namespace aftertrace::hook

#pragma once

#include <string>

#include "base/environment.h"
#include "store/writer.h"

namespace aftertrace::evidence {

/// The store's upkeep once a turn's records are written: signing, scrubbing, and what earlier turns had to leave
/// undone. What fails now is tried again at a later turn. `config` is the root of config.toml.
void finish_turn(store::Writer& writer, const Locations& locations, const config::Node& config,
                 const std::string& session);

}  // namespace aftertrace::evidence

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/environment.h"
#include "config/node.h"
#include "evidence/checkpoint.h"

// Takes secrets that were learnt late off the disk. `config` is the root of config.toml.
namespace aftertrace::evidence {

struct ScrubReport {
    std::uint64_t sessions = 0;  ///< that changed
    std::uint64_t records = 0;
    std::uint64_t files = 0;          ///< of the file history
    std::vector<std::string> hidden;  ///< the sessions that keep a written password, which is only hidden
    std::vector<std::string> problems;
};

/// Looks at all of the store and scrubs it now, on every core. A store that is not there is empty.
Result<ScrubReport> scrub_store(const Locations& locations, const config::Node& config);

/// The same, unless nothing has been learnt since the store was last found clean.
Result<ScrubReport> scrub_store_if_due(const Locations& locations, const config::Node& config);

/// Scrubs the session, then spends a moment on the rest of the store. With nothing learnt since the session's last
/// turn, it only reads two small files.
Status scrub_after_turn(const Checkpointer& checkpointer, const Locations& locations, const config::Node& config,
                        const std::string& session);

}  // namespace aftertrace::evidence

#pragma once

#include <string>
#include <vector>

#include "session/process_event.h"

namespace aftertrace::recorder {

using session::Op;
using session::ProcessEvent;

/// An event on its way to the store.
struct Observation : ProcessEvent {
    bool own_program = false;  ///< an Exec of this very `aftertrace` as the hook, going by its bytes
    std::string session;       ///< the agent's session that gets a copy
    bool copy_only = false;    ///< the run's own session has it already
    bool via_matters = false;  ///< otherwise `via` is not worth storing
};
using Observations = std::vector<Observation>;

/// Whether an Exec looks like our hook's, which proves nothing. Older Claude Code starts it without its arguments.
bool is_hook(const ProcessEvent& exec);

/// Roughly the length of its JSON.
std::size_t size_of(const ProcessEvent& event);

/// ENOENT for 2.
std::string error_name(int code);

}  // namespace aftertrace::recorder

#pragma once

#include <cstdint>
#include <string_view>

#include "clients/client.h"

// Best effort: a process that detaches itself and clears its environment is not recognised.
namespace aftertrace::approvals {

/// The name of a variable that is set here, and that some client gives the commands that it runs; else empty.
std::string_view agent_variable_set();
bool started_by_agent();

/// The client's process that started this hook, or 0.
std::int64_t agent_process(const clients::Client& client);

/// A process descends from itself, and none descends from 0.
bool descends_from(std::int64_t process, std::int64_t ancestor);

}  // namespace aftertrace::approvals

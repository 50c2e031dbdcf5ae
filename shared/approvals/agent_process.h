#pragma once

#include <cstdint>

// Best effort: a process that detaches itself and clears its environment is not recognised.
namespace aftertrace::approvals {

/// Whether this process has the environment that Claude Code gives the commands that it runs.
bool started_by_agent();

/// The Claude Code process that started this hook, or 0.
std::int64_t agent_process();

/// A process descends from itself, and none descends from 0.
bool descends_from(std::int64_t process, std::int64_t ancestor);

}  // namespace aftertrace::approvals

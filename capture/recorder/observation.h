#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

#include "session/process_event.h"

namespace aftertrace::recorder {

using session::Op;
using session::ProcessEvent;

/// An event on its way to the store.
struct Observation : ProcessEvent {
    bool own_program = false;  ///< an Exec of this very `aftertrace` as the hook, going by its bytes
    std::string session;       ///< the Claude Code session that gets a copy
    bool copy_only = false;    ///< the run's own session has it already
    bool via_matters = false;  ///< otherwise `via` is not worth storing
};
using Observations = std::vector<Observation>;

/// Carries events from the tracer and the proxy to the thread that stores them.
class Queue {
public:
    /// Waits while the queue is full: the command slows down rather than memory growing or events being lost.
    void push(Observation observation);

    /// Waits for a batch to gather, for `patience` at most. False once the queue is paused.
    bool take(Observations& batch, Millis patience);

    void set_paused(bool paused);

private:
    std::mutex mutex_;
    std::condition_variable gathered_;
    std::condition_variable drained_;
    Observations waiting_;
    std::size_t bytes_ = 0;
    bool paused_ = false;
};

/// Whether an Exec looks like our hook's, which proves nothing. Older Claude Code starts it without its arguments.
bool is_hook(const ProcessEvent& exec);

/// Roughly the length of its JSON.
std::size_t size_of(const ProcessEvent& event);

/// ENOENT for 2.
std::string error_name(int code);

}  // namespace aftertrace::recorder

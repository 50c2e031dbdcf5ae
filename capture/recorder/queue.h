#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "recorder/observation.h"

namespace aftertrace::recorder {

/// Carries events from the tracer and the proxy to the thread that stores them. It hands them over in batches of one
/// size, so that a backlog takes no more memory further on.
class Queue {
public:
    /// Waits while the queue is full: the command slows down rather than memory growing or events being lost.
    void push(Observation observation);

    /// Waits for a batch to gather, for `timeout` at most. False once the queue is paused and this was the last.
    bool take(Observations& batch, Millis timeout);

    void set_paused(bool paused);

private:
    std::mutex mutex_;
    std::condition_variable gathered_;
    std::condition_variable drained_;
    std::deque<Observations> full_;
    Observations gathering_;
    std::size_t gathering_bytes_ = 0;
    bool paused_ = false;
};

}  // namespace aftertrace::recorder

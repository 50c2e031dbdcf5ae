#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "json/value.h"

namespace aftertrace::clients::claude_code {

/// What a person typed while the agent worked. Older versions give such a prompt no line of its own: it is put in the
/// queue, and a later line says that something left the queue for the model.
class PromptQueue {
public:
    struct Prompt {
        std::string text;
        Millis typed = 0;
        Millis delivered = 0;
    };

    /// Takes a `queue-operation` line.
    void read(const json::Value& line);

    /// For a prompt that turns out to have a line of its own.
    void forget(std::string_view text);

    /// The prompts that the model had been given before this time, and that got no line.
    std::vector<Prompt> take_delivered(Millis before);

    /// What still waits is stale, as after a crash, unless the turn itself came from the queue.
    void begin_turn();

    bool empty() const { return waiting_.empty() && delivered_.empty(); }

private:
    std::deque<Prompt> waiting_;
    std::deque<Prompt> delivered_;
    bool begins_turn_ = false;
};

}  // namespace aftertrace::clients::claude_code

#pragma once

#include <utility>
#include <vector>

#include "rules/catalog.h"
#include "rules/session_memory.h"

namespace aftertrace::rules {

/// What the parts of one call are judged with, and what they add to.
struct Judging {
    const effects::Roots& roots;
    const Table& table;
    const CallHistory& history;
    Findings findings{table};
    /// The session's, with this call's changes so far.
    SessionMemory memory = history.memory == nullptr ? SessionMemory() : *history.memory;
    std::vector<Change> changes;
    std::vector<PushedPath> pushed;

    void note(Change change) {
        memory.apply(change);
        changes.push_back(std::move(change));
    }
};

}  // namespace aftertrace::rules

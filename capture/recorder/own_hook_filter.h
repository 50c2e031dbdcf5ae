#pragma once

#include <map>

#include "recorder/agent_join.h"

namespace aftertrace::recorder {

/// Keeps our own hook out of the record.
///
/// A new process's events are held until it shows what it is. They are dropped only if it is this very program, no tool
/// call or MCP server started it, and it does nothing but a hook's work. Anything else brings them back.
class OwnHookFilter {
public:
    struct Folders {
        std::string store;
        std::string signer_socket;
    };

    OwnHookFilter(AgentJoin& join, Folders folders) : join_(join), folders_(std::move(folders)) {}

    /// Hands what belongs in the record to the join, which adds it to `out`.
    void pass(Observation event, Observations& out);

    /// Stops waiting for processes that began before `moment` to show what they are.
    void expire(Millis moment, Observations& out);

private:
    struct Hidden {
        std::uint64_t parent = 0;
        Observations held;
        bool is_hook = false;
        bool ran_hook = false;  ///< itself or through a child
    };

    bool is_hooks_work(const Observation& event) const;
    void mark_hook(Hidden& process);
    void reveal(std::uint64_t process, Observations& out);

    AgentJoin& join_;
    Folders folders_;
    std::map<std::uint64_t, Hidden> hidden_;
};

}  // namespace aftertrace::recorder

#pragma once

#include <map>

#include "recorder/claude_join.h"

namespace aftertrace::recorder {

/// Keeps our own hook out of the record.
///
/// A new process's events are held until it shows what it is. They are dropped only if it is this very program, no tool
/// call or MCP server started it, and it does nothing but a hook's work. Anything else brings them back.
class HookVeil {
public:
    struct Places {
        std::string store;
        std::string signer_socket;
    };

    HookVeil(ClaudeJoin& join, Places places) : join_(join), places_(std::move(places)) {}

    /// Hands what belongs in the record to the join, which adds it to `out`.
    void pass(Observation event, Observations& out);

    /// Stops waiting for processes that began before `moment` to show what they are.
    void expire(Millis moment, Observations& out);

private:
    struct Veiled {
        std::uint64_t parent = 0;
        Observations held;
        bool is_hook = false;
        bool ran_hook = false;  ///< itself or through a child
    };

    bool is_hooks_work(const Observation& event) const;
    void mark_hook(Veiled& process);
    void reveal(std::uint64_t process, Observations& out);

    ClaudeJoin& join_;
    Places places_;
    std::map<std::uint64_t, Veiled> veiled_;
};

}  // namespace aftertrace::recorder

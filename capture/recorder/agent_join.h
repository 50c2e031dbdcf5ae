#pragma once

#include <unordered_map>

#include "recorder/mcp_servers.h"
#include "recorder/observation.h"
#include "recorder/open_calls.h"

namespace aftertrace::recorder {

/// Works out which tool call or MCP server of an agent caused each event.
///
/// A process is known to be an agent by the hook that it starts, and the log that the hook opens names its session.
class AgentJoin {
public:
    AgentJoin(const store::Store& store, std::string sessions_folder);

    /// Every event comes here first, in the order in which it happened.
    void observe(const Observation& event);

    /// Whether a process works for a tool call or an MCP server.
    bool has_cause(std::uint64_t process) const;

    /// Adds the event to `out` with its cause and its session, now or once the session is known.
    void label(Observation event, Observations& out);

    /// For an Exit that is never labelled.
    void forget(std::uint64_t process) { nodes_.erase(process); }

    /// Gives up on the sessions of events that have waited since before `moment`.
    void expire(Millis moment, Observations& out);

private:
    struct Node {
        std::uint64_t parent = 0;
        std::uint64_t agent = 0;  ///< the nearest ancestor that is one
        std::string call;
        std::string mcp_server;
        std::string session;  ///< of the call; for a hook, the one that it wrote to
        Observation exec;     ///< its last, with a pid of 0 if it has made none
    };
    struct Agent {
        McpServers servers;
        OpenCalls calls;
        bool introduced = false;  ///< its session has been told of the agent's own process
        bool gave_up = false;
        /// MCP servers start before the first hook has run.
        Observations waiting;
    };

    void on_exec(Node& node, const Observation& event);
    void on_hook_exit(const Node& hook, Millis time);
    void route(Agent& agent, std::uint64_t agent_process, Observation event, Observations& out);
    void release(Agent& agent, std::uint64_t agent_process, Observations& out);

    const store::Store& store_;
    std::string sessions_folder_;
    Millis started_;
    std::unordered_map<std::uint64_t, Node> nodes_;
    std::unordered_map<std::uint64_t, Agent> agents_;
};

/// `sh -c SCRIPT`, where the script mentions us.
bool may_wrap_hook(const ProcessEvent& exec);

}  // namespace aftertrace::recorder

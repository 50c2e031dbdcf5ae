#pragma once

#include <deque>
#include <string>
#include <vector>

#include "clients/client.h"
#include "session/process_event.h"
#include "store/log_follower.h"

namespace aftertrace::recorder {

/// The tool calls of one agent's process that have begun and not ended, as our hook recorded them.
/// Each question returns a tool use id, or nothing.
class OpenCalls {
public:
    /// Takes in what the session's log gained from `since` up to the moment `until`.
    void catch_up(const store::Store& store, const std::string& session, Millis since, Millis until);

    const std::string& session() const { return session_; }

    /// The call that an Exec carries out: a command's shell, or a search's ripgrep.
    std::string claim(const session::ProcessEvent& exec);

    /// The call, such as a Read or an Edit, that names the file of an event.
    std::string about_file(const session::ProcessEvent& event) const;

    /// The call to an MCP server, if there is exactly one.
    std::string to_server(std::string_view server) const;

private:
    struct Call {
        std::string id;
        const clients::ClientProcesses* client = nullptr;
        std::string server;
        std::string file;
        std::string pattern;
        std::vector<std::string> command;  ///< the stretches between what was redacted or cut, letters and digits only
        bool claimed = false;
    };

    void apply(const record::Record& record);
    Call* shell_call(const std::vector<std::string>& argv);

    std::string session_;
    store::LogFollower log_;
    std::deque<Call> calls_;  ///< newest first
};

}  // namespace aftertrace::recorder

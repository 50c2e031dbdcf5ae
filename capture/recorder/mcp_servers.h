#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/file.h"
#include "session/process_event.h"

namespace aftertrace::recorder {

/// The MCP servers that one agent process could start, learnt from its arguments and the files that it reads.
class McpServers {
public:
    /// Whether an event shows its process being told about servers.
    static bool is_source(const session::ProcessEvent& event);

    void learn(const session::ProcessEvent& event);

    /// The name of the server that an Exec starts; empty if it is none.
    std::string name_of(const session::ProcessEvent& exec);

private:
    struct Server {
        std::string name;
        std::string command;
        std::vector<std::string> arguments;
    };
    struct Source {
        FileStamp stamp;
        std::vector<Server> servers;
    };

    static void collect(const json::Value& table, std::vector<Server>& servers);
    static std::vector<Server> servers_in(std::string_view text);
    static bool starts(const Server& server, const session::ProcessEvent& exec);

    std::vector<Server> given_;
    std::vector<std::string> given_files_;
    std::map<std::string, Source> files_;
};

}  // namespace aftertrace::recorder

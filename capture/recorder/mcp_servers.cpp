#include "recorder/mcp_servers.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "clients/client.h"
#include "json/parse.h"

namespace aftertrace::recorder {
namespace {

bool any_client_lists(std::string_view clients::ClientProcesses::*list, std::string_view word) {
    return std::ranges::any_of(clients::all_clients(), [&](const clients::Client* client) {
        return has_word(client->profile().processes.*list, word);
    });
}

bool is_server_file(std::string_view path) {
    return path.ends_with(".json") && any_client_lists(&clients::ClientProcesses::server_files, file_name_of(path));
}

bool is_flag(std::string_view word) {
    return any_client_lists(&clients::ClientProcesses::server_flag, word.substr(0, word.find('=')));
}

// A client fills ${NAME} in from an environment that we do not read.
bool word_matches(std::string_view configured, std::string_view actual) {
    const std::size_t first = configured.find("${");
    if (first == std::string_view::npos) {
        return configured == actual;
    }
    return actual.starts_with(configured.substr(0, first)) &&
           actual.ends_with(configured.substr(configured.rfind('}') + 1));
}

}  // namespace

bool McpServers::is_source(const session::ProcessEvent& event) {
    if (event.failed()) {
        return false;
    }
    return event.op == session::Op::Read ? is_server_file(event.path)
                                         : std::any_of(event.argv.begin(), event.argv.end(), is_flag);
}

void McpServers::learn(const session::ProcessEvent& event) {
    if (event.op == session::Op::Read) {
        const bool was_given =
            std::find(given_files_.begin(), given_files_.end(),
                      file_name_of(event.via.empty() ? event.path : event.via)) != given_files_.end();
        if (was_given || is_server_file(event.path)) {
            files_.try_emplace(event.path);
        }
        return;
    }
    bool in_list = false;
    for (std::string_view word : event.argv) {
        if (word.starts_with('-')) {
            in_list = is_flag(word);
            const std::size_t equals = word.find('=');
            word = equals == kNowhere ? "" : word.substr(equals + 1);
        }
        if (in_list && trim(word).starts_with('{')) {
            const std::vector<Server> servers = servers_in(word);
            given_.insert(given_.end(), servers.begin(), servers.end());
        } else if (in_list && !word.empty()) {
            given_files_.emplace_back(file_name_of(word));
        }
    }
}

std::string McpServers::name_of(const session::ProcessEvent& exec) {
    const auto find_in = [&exec](const std::vector<Server>& servers) {
        const auto found = std::find_if(servers.begin(), servers.end(),
                                        [&exec](const Server& server) { return starts(server, exec); });
        return found == servers.end() ? std::string() : found->name;
    };
    std::string name = find_in(given_);
    for (auto file = files_.begin(); name.empty() && file != files_.end(); ++file) {
        if (const FileStamp stamp = stamp_of(file->first); stamp.exists() && stamp != file->second.stamp) {
            file->second = {stamp, servers_in(read_file(file->first).value_or(""))};
        }
        name = find_in(file->second.servers);
    }
    return name;
}

void McpServers::collect(const json::Value& table, std::vector<Server>& servers) {
    for (const json::Member& entry : table.members()) {
        Server server{entry.key, std::string(entry.value["command"].string())};
        for (const json::Value& word : entry.value["args"].items()) {
            server.arguments.emplace_back(word.string());
        }
        if (!server.command.empty()) {
            servers.push_back(std::move(server));
        }
    }
}

std::vector<McpServers::Server> McpServers::servers_in(std::string_view text) {
    const json::Value root = json::parse(text).value_or(json::Value());
    std::vector<Server> servers;
    // A plugin's file may be the bare table.
    collect(root.has("mcpServers") ? root["mcpServers"] : root, servers);
    for (const json::Member& project : root["projects"].members()) {
        collect(project.value["mcpServers"], servers);
    }
    return servers;
}

// Compared from the end, because the kernel puts a script's interpreter in front.
bool McpServers::starts(const Server& server, const session::ProcessEvent& exec) {
    if (exec.argv.size() <= server.arguments.size()) {
        return false;
    }
    const auto arguments = exec.argv.end() - static_cast<std::ptrdiff_t>(server.arguments.size());
    return word_matches(file_name_of(server.command), file_name_of(*(arguments - 1))) &&
           std::equal(server.arguments.begin(), server.arguments.end(), arguments, word_matches);
}

}  // namespace aftertrace::recorder

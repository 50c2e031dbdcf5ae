#include "recorder/agent_join.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::recorder {
namespace {

constexpr std::size_t kMaxWaiting = 10000;

}  // namespace

bool may_wrap_hook(const ProcessEvent& exec) {
    return exec.argv.size() == 3 && exec.argv[1] == "-c" &&
           is_one_of(file_name_of(exec.path), {"sh", "dash", "bash", "zsh", "busybox"}) &&
           contains(exec.argv[2], "aftertrace");
}

AgentJoin::AgentJoin(const store::Store& store, std::string sessions_folder)
    : store_(store), sessions_folder_(std::move(sessions_folder)), started_(now()) {}

bool AgentJoin::has_cause(std::uint64_t process) const {
    const auto found = nodes_.find(process);
    return found != nodes_.end() && !(found->second.call.empty() && found->second.mcp_server.empty());
}

void AgentJoin::observe(const Observation& event) {
    if (event.op == Op::Fork) {
        Node node{event.parent};
        if (const auto found = nodes_.find(event.parent); found != nodes_.end()) {
            const Node& parent = found->second;
            node = {event.parent, agents_.contains(event.parent) ? event.parent : parent.agent, parent.call,
                    parent.mcp_server, has_cause(event.parent) ? parent.session : ""};
        }
        nodes_[event.process] = std::move(node);
        return;
    }
    if (event.failed() || event.proxied || has_cause(event.process)) {
        return;
    }
    Node& node = nodes_[event.process];
    if (event.op == Op::Exec) {
        on_exec(node, event);
    }
    if (!is_hook(node.exec)) {
        if (!has_cause(event.process) && (agents_.contains(event.process) || McpServers::is_source(event))) {
            agents_[event.process].servers.learn(event);
        }
    } else if (event.op == Op::Write && file_name_of(event.path) == store::kLogFile &&
               parent_of(parent_of(event.path)) == sessions_folder_) {
        node.session = file_name_of(parent_of(event.path));
    } else if (event.op == Op::Exit && !node.session.empty()) {
        on_hook_exit(node, event.time);
    }
}

void AgentJoin::on_exec(Node& node, const Observation& event) {
    node.exec = event;
    const auto agent = agents_.find(node.agent);
    if (agent == agents_.end() || is_hook(event)) {
        return;
    }
    node.call = agent->second.calls.claim(event);
    if (!node.call.empty()) {
        node.session = agent->second.calls.session();
    } else if (node.parent == node.agent) {
        node.mcp_server = agent->second.servers.name_of(event);
    }
}

void AgentJoin::on_hook_exit(const Node& hook, Millis time) {
    // Older versions start their hooks through a shell.
    auto host = nodes_.find(hook.parent);
    while (host != nodes_.end() && !agents_.contains(host->first) && nodes_.contains(host->second.parent) &&
           (host->second.exec.pid == 0 || may_wrap_hook(host->second.exec))) {
        host = nodes_.find(host->second.parent);
    }
    if (host != nodes_.end()) {
        Agent& agent = agents_[host->first];
        agent.introduced = agent.introduced && agent.calls.session() == hook.session;
        agent.calls.catch_up(store_, hook.session, started_, time);
    }
}

void AgentJoin::label(Observation event, Observations& out) {
    const std::uint64_t process = event.process;
    const bool ends = event.op == Op::Exit;
    const auto node = nodes_.find(process);
    if (node != nodes_.end() && has_cause(process) && agents_.contains(node->second.agent)) {
        Agent& agent = agents_[node->second.agent];
        event.mcp_server = node->second.mcp_server;
        event.call = event.mcp_server.empty() ? node->second.call : agent.calls.to_server(event.mcp_server);
        event.session = node->second.session;
        route(agent, node->second.agent, std::move(event), out);
    } else if (const auto agent = agents_.find(process); agent != agents_.end()) {
        event.call = agent->second.calls.about_file(event);
        if (ends && agent->second.introduced) {
            event.session = agent->second.calls.session();
        }
        if (event.call.empty()) {
            out.push_back(std::move(event));
        } else {
            route(agent->second, process, std::move(event), out);
        }
        // One that merely read a file of servers has no children who need it.
        if (ends &&
            std::none_of(nodes_.begin(), nodes_.end(),
                         [process](const auto& entry) { return entry.second.agent == process; }) &&
            agent->second.waiting.empty()) {
            agents_.erase(agent);
        }
    } else {
        out.push_back(std::move(event));
    }
    if (ends) {
        forget(process);
    }
}

void AgentJoin::route(Agent& agent, std::uint64_t agent_process, Observation event, Observations& out) {
    agent.waiting.push_back(std::move(event));
    agent.gave_up = agent.gave_up || agent.waiting.size() > kMaxWaiting;
    release(agent, agent_process, out);
}

void AgentJoin::release(Agent& agent, std::uint64_t agent_process, Observations& out) {
    const std::string& session = agent.calls.session();
    if (agent.waiting.empty() || (session.empty() && !agent.gave_up)) {
        return;
    }
    // The session's process tree needs its root.
    const auto node = nodes_.find(agent_process);
    if (!session.empty() && !std::exchange(agent.introduced, true) && node != nodes_.end() &&
        node->second.exec.pid != 0) {
        Observation& root = out.emplace_back(node->second.exec);
        root.session = session;
        root.copy_only = true;
    }
    for (Observation& event : agent.waiting) {
        if (event.session.empty()) {
            event.session = session;
        }
        out.push_back(std::move(event));
    }
    agent.waiting.clear();
}

void AgentJoin::expire(Millis moment, Observations& out) {
    for (auto& [process, agent] : agents_) {
        agent.gave_up = agent.gave_up || (!agent.waiting.empty() && agent.waiting.front().time < moment);
        release(agent, process, out);
    }
}

}  // namespace aftertrace::recorder

#include "approvals/agent_process.h"

#include <unistd.h>

#include <algorithm>

#include "base/environment.h"
#include "base/text.h"
#include "base/word_list.h"
#include "platform/system.h"

namespace aftertrace::approvals {
namespace {

bool could_be(const clients::ClientProcesses& client, const platform::Process& process) {
    return process.name.starts_with(client.program) || has_word(client.interpreters, process.name);
}

bool could_be_agent(const platform::Process& process) {
    return std::ranges::any_of(clients::all_clients(), [&process](const clients::Client* client) {
        return could_be(client->profile().processes, process);
    });
}

}  // namespace

std::string_view agent_variable_set() {
    for (const clients::Client* client : clients::all_clients()) {
        if (const char* variable = client->profile().processes.agent_variable;
            !environment_variable(variable).empty()) {
            return variable;
        }
    }
    return {};
}

bool started_by_agent() {
    return !agent_variable_set().empty();
}

std::int64_t agent_process(const clients::Client& client) {
    const clients::ClientProcesses& known = client.profile().processes;
    if (const auto stated = parse_integer(environment_variable(known.pid_variable))) {
        return *stated;
    }
    // A client that does not state its id starts a hook directly or through one shell.
    const bool is_hook = *known.project_variable == '\0' || !environment_variable(known.project_variable).empty();
    std::int64_t candidate = getppid();
    for (int generation = 0; generation < 2 && is_hook; ++generation) {
        const platform::Process process = platform::look_up_process(candidate);
        if (could_be(known, process)) {
            return candidate;
        }
        candidate = process.parent;
    }
    return 0;
}

bool descends_from(std::int64_t process, std::int64_t ancestor) {
    constexpr int kMaxGenerations = 4096;
    // A container's agent may be its process 1. Outside, that id is init's, from which everyone descends.
    if (ancestor == 1 && !could_be_agent(platform::look_up_process(ancestor))) {
        return false;
    }
    for (int generation = 0; generation < kMaxGenerations && process > 0 && ancestor > 0; ++generation) {
        if (process == ancestor) {
            return true;
        }
        process = platform::look_up_process(process).parent;
    }
    return false;
}

}  // namespace aftertrace::approvals

#include "approvals/agent_process.h"

#include <unistd.h>

#include "base/environment.h"
#include "base/file.h"
#include "base/text.h"

namespace aftertrace::approvals {
namespace {

struct Process {
    std::string name;
    std::int64_t parent = 0;
};

/// The file reads "PID (NAME) STATE PARENT ...", and the name may hold any character.
Process look_up(std::int64_t process) {
    const std::string status = read_file(fmt::format("/proc/{}/stat", process)).value_or("");
    const std::size_t name_start = status.find('(') + 1;
    const std::size_t name_end = status.rfind(')');
    if (name_end == std::string::npos) {
        return {};
    }
    const auto fields = split(std::string_view(status).substr(name_end), ' ');
    return {status.substr(name_start, name_end - name_start),
            fields.size() > 2 ? parse_integer(fields[2]).value_or(0) : 0};
}

bool could_be_agent(const Process& process) {
    return process.name.starts_with("claude") || process.name == "node";
}

}  // namespace

bool started_by_agent() {
    return !environment_variable("CLAUDECODE").empty();
}

std::int64_t agent_process() {
    if (const auto stated = parse_integer(environment_variable("CLAUDE_PID"))) {
        return *stated;
    }
    // Versions that do not state their id start a hook directly or through one shell. The oldest set only this
    // variable.
    const bool is_hook = !environment_variable("CLAUDE_PROJECT_DIR").empty();
    std::int64_t candidate = getppid();
    for (int generation = 0; generation < 2 && is_hook; ++generation) {
        const Process process = look_up(candidate);
        if (could_be_agent(process)) {
            return candidate;
        }
        candidate = process.parent;
    }
    return 0;
}

bool descends_from(std::int64_t process, std::int64_t ancestor) {
    constexpr int kMaxGenerations = 4096;
    // A container's agent may be its process 1. Outside, that id is init's, from which everyone descends.
    if (ancestor == 1 && !could_be_agent(look_up(ancestor))) {
        return false;
    }
    for (int generation = 0; generation < kMaxGenerations && process > 0 && ancestor > 0; ++generation) {
        if (process == ancestor) {
            return true;
        }
        process = look_up(process).parent;
    }
    return false;
}

}  // namespace aftertrace::approvals

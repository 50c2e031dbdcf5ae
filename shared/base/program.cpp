#include "base/program.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

namespace aftertrace {
namespace {

struct Streams {
    int input = -1;  ///< /dev/null unless given
    int output = -1;
};

/// In a process group of its own, so that a wrapper script's children can be killed with it.
Result<pid_t> spawn(std::vector<std::string>& command, char* const* environment, Streams streams) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const auto connect = [&actions](int stream, int descriptor) {
        return descriptor < 0 ? posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
                              : posix_spawn_file_actions_adddup2(&actions, descriptor, stream);
    };
    connect(STDOUT_FILENO, streams.output);
    connect(STDIN_FILENO, streams.input);
    connect(STDERR_FILENO, -1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    pid_t child = 0;
    const int code =
        posix_spawn(&child, command[0].c_str(), &actions, &attributes, argv_of(command).data(), environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) {
        errno = code;
        return fail_errno("run", command[0]);
    }
    return child;
}

void wait_for(pid_t child) {
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::optional<std::string> read_line_before(int input, Millis deadline) {
    std::array<char, 1024> buffer{};
    std::string text;
    while (!contains(text, "\n") && text.size() < buffer.size()) {
        const Millis left = deadline - steady_now();
        if (left <= 0) {
            return std::nullopt;
        }
        pollfd waiting{.fd = input, .events = POLLIN};
        if (poll(&waiting, 1, static_cast<int>(left)) <= 0) {
            continue;
        }
        const ssize_t count = read(input, buffer.data(), buffer.size());
        if (count <= 0) {
            break;
        }
        text.append(buffer.data(), static_cast<std::size_t>(count));
    }
    return text.substr(0, text.find('\n'));
}

}  // namespace

std::vector<char*> argv_of(std::vector<std::string>& words) {
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) {
        argv.push_back(word.data());
    }
    argv.push_back(nullptr);
    return argv;
}

bool is_executable_file(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && access(path.c_str(), X_OK) == 0;
}

std::string find_program(std::string_view name) {
    const std::string folders = environment_variable("PATH");
    for (const std::string_view folder : split(folders, ':')) {
        if (folder.starts_with('/') && is_executable_file(resolve_path(folder, name))) {
            return resolve_path(folder, name);
        }
    }
    return "";
}

Result<std::string> first_line_from(std::vector<std::string> command, Millis timeout) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        return fail_errno("run", command[0]);
    }
    const Fd input(ends[0]);
    ASSIGN_OR_RETURN(const pid_t child, spawn(command, environ, {.output = Fd(ends[1]).get()}));
    std::optional<std::string> line = read_line_before(input.get(), steady_now() + timeout);
    kill(-child, SIGKILL);
    wait_for(child);
    if (!line) {
        return fail("{} did not answer within {} seconds", command[0], timeout / kSecond);
    }
    return *std::move(line);
}

Status run_with_input(std::vector<std::string> command, std::vector<std::string> environment, std::string_view input) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        return fail_errno("run", command[0]);
    }
    const Fd reading_end(ends[0]);
    RETURN_IF_ERROR(write_all(Fd(ends[1]).get(), input));
    ASSIGN_OR_RETURN(const pid_t child, spawn(command, argv_of(environment).data(), {.input = reading_end.get()}));
    wait_for(child);
    return {};
}

}  // namespace aftertrace

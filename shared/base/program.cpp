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

/// Returns whether it exited with 0.
bool wait_for(pid_t child) {
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

/// Up to the end, or until there is enough. Nothing if that takes too long.
std::optional<std::string> read_before(int input, Millis deadline, bool (*is_enough)(std::string_view)) {
    std::array<char, 16 * 1024> buffer{};
    std::string text;
    while (!is_enough(text)) {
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
    return text;
}

struct Pipe {
    Fd reading_end;
    Fd writing_end;
};

Result<Pipe> pipe_for(std::string_view program) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        return fail_errno("run", program);
    }
    return Pipe{Fd(ends[0]), Fd(ends[1])};
}

/// The reading end of a pipe that holds the input, and then ends.
Result<Fd> pipe_holding(std::string_view input, std::string_view program) {
    ASSIGN_OR_RETURN(Pipe pipe, pipe_for(program));
    // Nobody reads yet, so a full pipe would block for ever. A user who has many pipes gets only small ones.
    if (fcntl(pipe.writing_end.get(), F_SETFL, O_NONBLOCK) != 0 || !write_all(pipe.writing_end.get(), input)) {
        return fail("cannot run {}: its input does not fit in a pipe", program);
    }
    return std::move(pipe.reading_end);
}

Failure no_answer_from(std::string_view program, Millis timeout) {
    return fail("{} did not answer within {} seconds", program, timeout / kSecond);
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
    ASSIGN_OR_RETURN(Pipe output, pipe_for(command[0]));
    ASSIGN_OR_RETURN(const pid_t child, spawn(command, environ, {.output = Fd(std::move(output.writing_end)).get()}));
    const auto has_line = [](std::string_view text) { return contains(text, "\n") || text.size() >= 1024; };
    const std::optional<std::string> text = read_before(output.reading_end.get(), steady_now() + timeout, has_line);
    kill(-child, SIGKILL);
    wait_for(child);
    if (!text) {
        return no_answer_from(command[0], timeout);
    }
    return text->substr(0, text->find('\n'));
}

Result<std::string> output_of(std::vector<std::string> command, std::vector<std::string> environment,
                              std::string_view input, Millis timeout) {
    ASSIGN_OR_RETURN(const Fd given, pipe_holding(input, command[0]));
    ASSIGN_OR_RETURN(Pipe output, pipe_for(command[0]));
    ASSIGN_OR_RETURN(const pid_t child, spawn(command, argv_of(environment).data(),
                                              {given.get(), Fd(std::move(output.writing_end)).get()}));
    auto text = read_before(output.reading_end.get(), steady_now() + timeout, [](std::string_view) { return false; });
    if (!text) {
        kill(-child, SIGKILL);
    }
    if (!wait_for(child)) {
        return text ? fail("{} failed", command[0]) : no_answer_from(command[0], timeout);
    }
    return std::move(text).value_or("");
}

}  // namespace aftertrace

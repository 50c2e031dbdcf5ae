#include "recorder/launch.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/program.h"
#include "base/real_path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "recorder/channel.h"
#include "recorder/confinement.h"
#include "recorder/filter.h"
#include "recorder/journal.h"
#include "recorder/placeholders.h"
#include "recorder/tracer.h"

namespace aftertrace::recorder {
namespace {

constexpr std::string_view kReady = "ready";
constexpr int kCannotExecute = 126;
constexpr int kNotFound = 127;

struct Run {
    const Options& options;
    Policy policy;
    Placeholders placeholders;
    std::unique_ptr<Journal> journal;
    pid_t command = getpid();
};

// Whoever waits for the end of a pipe that the command inherited must not have to wait for us.
void detach() {
    setsid();
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXFSZ}) {
        std::signal(signal, SIG_IGN);
    }
    for (const DirectoryEntry& entry : entries_of("/proc/self/fd")) {
        const auto descriptor = static_cast<int>(parse_integer(entry.name).value_or(0));
        if (descriptor > STDERR_FILENO && fcntl(descriptor, F_GETFD) == 0) {
            close(descriptor);
        }
    }
    dup2(Fd(open("/dev/null", O_RDONLY | O_CLOEXEC)).get(), STDIN_FILENO);
    // Or the command, which is the same user, could write to our memory.
    prctl(PR_SET_DUMPABLE, 0);
}

void follow(Run& run, Tracer& tracer, Proxy* proxy) {
    const int exit_status = tracer.follow_command();
    const bool outlived = tracer.survivors() > 0;
    if (outlived) {
        // A filtered process cannot be let go: with no tracer, its calls would fail.
        run.journal->conclude(exit_status, tracer.survivors());
        run.journal->output().leave_terminal();
        run.journal->resume();
        tracer.release_command();
        tracer.follow_survivors();
    }
    if (proxy != nullptr) {
        proxy->finish();
    }
    run.journal->conclude(exit_status, 0);
    run.placeholders.remove();
    if (!outlived) {
        tracer.release_command();
    }
}

[[noreturn]] void be_tracer(Run& run, Channel& channel) {
    detach();
    channel.send(std::to_string(getpid()));
    Channel::Message confined = channel.receive();
    std::optional<Proxy> proxy;
    if (confined.attached && run.policy.network) {
        proxy.emplace(std::move(confined.attached), *run.policy.network, run.journal->queue());
    }
    Tracer tracer(run.journal->queue(), {run.options.own_program, run.policy.confines(), proxy ? &*proxy : nullptr});
    Status ready = confined.text == kReady ? tracer.seize(run.command) : fail("the command did not start");
    if (ready) {
        ready = run.journal->begin();
    }
    if (!ready) {
        run.placeholders.remove();
        channel.send(ready.error().message);
        // Once seized, the command dies with us, so it must have its say first.
        tracer.follow_survivors();
        _exit(1);
    }
    channel.send(kReady);
    channel.close();
    if (proxy) {
        proxy->start();
    }
    follow(run, tracer, proxy ? &*proxy : nullptr);
    _exit(0);
}

// Through a middle process, so that the command has no child that it did not make.
Result<Channel> start_tracer(Run& run) {
    ASSIGN_OR_RETURN(auto ends, Channel::open());
    const pid_t middle = fork();
    if (middle < 0) {
        return fail_errno("start", "the tracer");
    }
    if (middle == 0) {
        if (fork() == 0) {
            ends.first.close();
            be_tracer(run, ends.second);
        }
        _exit(0);
    }
    waitpid(middle, nullptr, 0);
    return std::move(ends.first);
}

Status get_traced(const Policy& policy, const Channel& channel) {
    const auto tracer = parse_integer(channel.receive().text);
    if (!tracer) {
        return fail("cannot start the tracer");
    }
    // Yama's default setting lets only an ancestor trace, unless it is invited.
    prctl(PR_SET_PTRACER, *tracer);
    const Result<Fd> listener = policy.confines() ? confine(policy) : Fd();
    if (!listener) {
        channel.send("failed");
        channel.receive();
        return Failure(listener.error());
    }
    channel.send(kReady, *listener);
    if (const std::string answer = channel.receive().text; answer != kReady) {
        return fail("{}", answer.empty() ? "the tracer ended unexpectedly" : answer);
    }
    return install_filter(policy);
}

// A slip in the command's name should leave no session behind. Anything else is for exec to find out.
bool is_absent(const std::string& program) {
    if (contains(program, "/")) {
        return access(program.c_str(), F_OK) != 0 && errno == ENOENT;
    }
    const std::string search_path = environment_variable("PATH");
    const std::vector<std::string_view> folders = split(search_path, ':');
    return !search_path.empty() && std::none_of(folders.begin(), folders.end(), [&program](std::string_view folder) {
        return stamp_of(fmt::format("{}/{}", folder.empty() ? "." : folder, program)).exists();
    });
}

int cannot_run(const std::string& name, int error) {
    fmt::print(stderr, "aftertrace: cannot run {}: {}\n", name, std::strerror(error));
    return error == ENOENT ? kNotFound : kCannotExecute;
}

int execute(std::vector<std::string> command, const std::string& name) {
    execvp(command.front().c_str(), argv_of(command).data());
    return cannot_run(name, errno);
}

// When a container's first process exits, the kernel kills the rest, the tracer included. So that one stays as init.
int serve_as_init(pid_t command) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, nullptr);
    while (true) {
        int status = 0;
        for (pid_t ended = waitpid(-1, &status, WNOHANG); ended > 0; ended = waitpid(-1, &status, WNOHANG)) {
            if (ended == command) {
                return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
            }
        }
        // What the terminal sends reaches the command by itself.
        siginfo_t signal{};
        if (sigwaitinfo(&all, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL) {
            kill(command, signal.si_signo);
        }
    }
}

}  // namespace

Result<int> launch(const Options& options) {
    if (getpid() == 1) {
        if (const pid_t command = fork(); command != 0) {
            return command < 0 ? Result<int>(fail_errno("start", "the command")) : serve_as_init(command);
        }
    }
    if (real_path("/proc/self") != fmt::format("/proc/{}", getpid())) {
        return fail("cannot record without this PID namespace's own /proc. Mount it, as `unshare --mount-proc` does");
    }
    Run run{options};
    if (!options.policy.empty()) {
        ASSIGN_OR_RETURN(run.policy, load_policy(options.policy, Locations::from_environment().home));
    }
    ASSIGN_OR_RETURN(run.journal, Journal::open(options, run.policy));
    const std::string name = terminal_safe(run.journal->redactor().redact_text(options.command.front()));
    if (is_absent(options.command.front())) {
        return cannot_run(name, ENOENT);
    }
    if (run.policy.network) {
        run.policy.network->sockets.push_back(run.journal->signer_socket());
        run.policy.masked_sockets = sockets_to_mask(*run.policy.network);
    }
    const Result<Channel> channel =
        run.placeholders.hold(run.policy.paths).and_then([&run] { return start_tracer(run); });
    if (!channel) {
        run.placeholders.remove();
        return Failure(channel.error());
    }
    RETURN_IF_ERROR(get_traced(run.policy, *channel));
    return execute(options.command, name);
}

}  // namespace aftertrace::recorder

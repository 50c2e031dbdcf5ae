#pragma once

#include <csignal>
#include <unordered_map>
#include <unordered_set>

#include "base/result.h"
#include "recorder/child_waiter.h"
#include "recorder/socket_calls.h"

namespace aftertrace::recorder {

/// Follows a process and all that it starts. Every member must be called from the one thread.
class Tracer {
public:
    struct Settings {
        std::string own_program;  ///< the path of `aftertrace`
        bool end_foreign_code = false;
        Proxy* proxy = nullptr;
    };

    Tracer(Queue& queue, Settings settings);

    /// The error names the likely cause and its remedy.
    Status seize(pid_t command);

    /// Returns the command's exit status. Its parent hears nothing until release_command(), so that the record is
    /// complete by the time that the shell prompts again.
    int follow_command();
    void release_command() const;

    /// Processes that outlived the command.
    std::size_t survivors() const { return processes_.size(); }
    void follow_survivors();

private:
    struct Process {
        std::uint64_t serial = 0;
        bool gap_noted = false;
    };
    struct Thread {
        pid_t process = 0;
        OpenCall call;
    };

    bool wait_and_handle();
    bool poll_each();
    void handle(const siginfo_t& change);
    void on_stop(pid_t id, int code);
    void on_end(pid_t id, int status);
    void on_new_thread(pid_t id, const Thread& creator);
    void on_exec(pid_t id);
    bool is_own_program(const std::string& path);
    /// Returns whether to stop again at the call's exit.
    bool on_entry(const Tracee& tracee, OpenCall& call);
    void on_exit(const Tracee& tracee, OpenCall& call);

    Thread& thread_of(pid_t id);
    void add_process(pid_t id, pid_t parent);
    void note_gap(pid_t process, std::string reason, std::string_view text);
    void emit(pid_t process, Observation event);

    Queue& queue_;
    Settings settings_;
    SocketCalls sockets_;
    std::unordered_map<pid_t, Process> processes_;
    std::unordered_map<pid_t, Thread> threads_;
    /// Threads that reported before the one that made them did.
    std::unordered_set<pid_t> early_;
    /// A copy of our program that was compared already, since a hook starts for every event.
    FileStamp known_copy_;
    std::uint64_t serials_ = 0;
    ChildWaiter waiter_;
    std::size_t since_poll_ = 0;
    pid_t command_ = 0;
    std::optional<int> exit_status_;
};

}  // namespace aftertrace::recorder

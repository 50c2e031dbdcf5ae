#include "recorder/tracer.h"

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "recorder/filter.h"
#include "recorder/forbidden.h"

namespace aftertrace::recorder {
namespace {

constexpr long kOptions = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                          PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
// Looking without collecting is what lets us hold the command's exit back.
constexpr int kPeek = WEXITED | WSTOPPED | WNOWAIT | __WALL;
constexpr int kCallExit = SIGTRAP | 0x80;
constexpr std::size_t kStopsBetweenPolls = 128;
// Helpers such as MCP servers leave just after the command does, and should not count as daemons.
constexpr Millis kGrace = 200;

void resume(__ptrace_request how, pid_t thread, int signal = 0) {
    ptrace(how, thread, 0, static_cast<long>(signal));
}

pid_t event_message(pid_t thread) {
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, thread, 0, &message);
    return static_cast<pid_t>(message);
}

__ptrace_syscall_info call_info(pid_t thread) {
    __ptrace_syscall_info info{};
    ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof info, &info);
    return info;
}

// A signal broke in, and the kernel will make the call again or turn this into EINTR.
bool is_restart(std::int64_t result) {
    return result <= -512 && result >= -516;
}

}  // namespace

Tracer::Tracer(Queue& queue, Settings settings)
    : queue_(queue), settings_(std::move(settings)), sockets_(settings_.proxy) {}

Status Tracer::seize(pid_t command) {
    if (ptrace(PTRACE_SEIZE, command, 0, kOptions) != 0) {
        return tracing_forbidden(command, errno);
    }
    command_ = command;
    threads_[command].process = command;
    processes_[command].serial = ++serials_;
    return {};
}

int Tracer::follow_command() {
    while (!exit_status_ && wait_and_handle()) {
    }
    const Millis deadline = steady_now() + kGrace;
    while (!threads_.empty() && steady_now() < deadline) {
        if (!poll_each()) {
            usleep(100);
        }
    }
    return exit_status_.value_or(0);
}

void Tracer::release_command() const {
    waitpid(command_, nullptr, __WALL);
}

void Tracer::follow_survivors() {
    command_ = 0;
    while (wait_and_handle()) {
    }
}

bool Tracer::wait_and_handle() {
    // The kernel reports the newest thread first, so busy children could starve the agent itself.
    if (++since_poll_ > kStopsBetweenPolls + threads_.size() && threads_.size() > 2) {
        since_poll_ = 0;
        poll_each();
        return true;
    }
    siginfo_t change{};
    if (waiter_.wait(change, kPeek) != 0) {
        return errno == EINTR;
    }
    handle(change);
    return true;
}

bool Tracer::poll_each() {
    std::vector<pid_t> ids;
    ids.reserve(threads_.size());
    for (const auto& entry : threads_) {
        ids.push_back(entry.first);
    }
    bool any = false;
    for (const pid_t id : ids) {
        siginfo_t change{};
        if (waitid(P_PID, static_cast<id_t>(id), &change, kPeek | WNOHANG) == 0 && change.si_pid != 0) {
            handle(change);
            any = true;
        }
    }
    return any;
}

void Tracer::handle(const siginfo_t& change) {
    if (change.si_code == CLD_TRAPPED || change.si_code == CLD_STOPPED) {
        on_stop(change.si_pid, change.si_status);
    } else {
        on_end(change.si_pid, change.si_code == CLD_EXITED ? change.si_status : 128 + change.si_status);
    }
}

void Tracer::on_stop(pid_t id, int code) {
    const int signal = code & 0xff;
    Thread& thread = thread_of(id);
    const Tracee tracee{id, thread.process};
    switch (code >> 8) {
        case PTRACE_EVENT_SECCOMP:
            resume(on_entry(tracee, thread.call) ? PTRACE_SYSCALL : PTRACE_CONT, id);
            return;
        case PTRACE_EVENT_FORK:
        case PTRACE_EVENT_VFORK:
        case PTRACE_EVENT_CLONE:
            on_new_thread(event_message(id), thread);
            break;
        case PTRACE_EVENT_EXEC:
            on_exec(id);
            break;
        case PTRACE_EVENT_STOP:
            // With any other signal this is job control: leave it stopped, as its shell expects.
            resume(signal == SIGTRAP ? PTRACE_CONT : PTRACE_LISTEN, id);
            return;
        default:
            if (signal != kCallExit) {
                resume(PTRACE_CONT, id, signal);
                return;
            }
            on_exit(tracee, thread.call);
            return;
    }
    resume(PTRACE_CONT, id);
}

void Tracer::on_end(pid_t id, int status) {
    if (id == command_) {
        exit_status_ = status;
    } else {
        waitpid(id, nullptr, __WALL);
    }
    const auto found = threads_.find(id);
    if (found == threads_.end()) {
        early_.insert(id);
        return;
    }
    // It was killed inside a call, such as a connect() that hung.
    for (Observation& event : found->second.call.events) {
        if (!event.target().empty()) {
            event.pending = true;
            emit(found->second.process, std::move(event));
        }
    }
    threads_.erase(found);
    if (processes_.contains(id)) {
        Observation event;
        event.op = Op::Exit;
        event.status = status;
        emit(id, std::move(event));
        processes_.erase(id);
        sockets_.forget(id);
    }
}

void Tracer::on_new_thread(pid_t id, const Thread& creator) {
    if (id == 0 || early_.erase(id) != 0) {
        return;
    }
    const bool same_process = tgkill(creator.process, id, 0) == 0;
    threads_[id].process = same_process ? creator.process : id;
    if (!same_process) {
        add_process(id, creator.process);
    }
}

Tracer::Thread& Tracer::thread_of(pid_t id) {
    const auto [entry, is_new] = threads_.try_emplace(id);
    if (is_new) {
        early_.insert(id);
        const TraceeStatus status = Tracee{id, id}.status();
        entry->second.process = processes_.contains(status.process) ? status.process : id;
        if (entry->second.process == id) {
            add_process(id, status.parent);
        }
    }
    return entry->second;
}

void Tracer::add_process(pid_t id, pid_t parent) {
    Observation event;
    event.op = Op::Fork;
    event.ppid = parent;
    if (const auto found = processes_.find(parent); found != processes_.end()) {
        event.parent = found->second.serial;
    }
    processes_[id] = {++serials_};
    emit(id, std::move(event));
}

void Tracer::on_exec(pid_t id) {
    // Any thread may exec, and it takes over the process's id. ptrace then refuses that id until this is collected.
    siginfo_t collected{};
    waitid(P_PID, static_cast<id_t>(id), &collected, WSTOPPED | WNOHANG | __WALL);
    const pid_t former = event_message(id);
    Observations events = std::move(threads_[former == 0 ? id : former].call.events);
    if (former != id) {
        threads_.erase(former);
    }
    threads_[id].call = {};
    const Tracee tracee{id, id};
    Observation event = events.empty() ? Observation{} : std::move(events.front());
    event.op = Op::Exec;
    event.argv = tracee.arguments();
    // For a script the kernel names only the interpreter, so both are kept.
    const std::string executable = tracee.executable();
    if (event.path.empty()) {
        event.path = executable;
    } else if (executable != event.path) {
        event.interpreter = executable;
    }
    event.own_program = is_hook(event) && is_own_program(tracee.entry("exe"));
    processes_[id].gap_noted = false;
    emit(id, std::move(event));
}

bool Tracer::is_own_program(const std::string& path) {
    const FileStamp candidate = stamp_of(path);
    const FileStamp own = stamp_of(settings_.own_program);
    if (!candidate.exists() || candidate.size != own.size) {
        return false;
    }
    if (candidate == own || candidate == known_copy_) {
        return true;
    }
    const auto bytes = read_file(path);
    if (!bytes || *bytes != read_file(settings_.own_program).value_or("")) {
        return false;
    }
    known_copy_ = candidate;
    return true;
}

bool Tracer::on_entry(const Tracee& tracee, OpenCall& call) {
    const __ptrace_syscall_info info = call_info(tracee.thread);
    if (info.op != PTRACE_SYSCALL_INFO_SECCOMP) {
        // The thread was killed meanwhile, unless the kernel lacks the request.
        if (errno == EIO) {
            note_gap(tracee.process, "old_kernel", "cannot be recorded on a kernel older than 5.3");
        }
        return false;
    }
    if (!is_native_call(info.arch, info.seccomp.nr)) {
        if (settings_.end_foreign_code) {
            kill(tracee.process, SIGKILL);
        }
        note_gap(tracee.process, "foreign_architecture",
                 settings_.end_foreign_code ? "made a 32-bit system call, which a policy does not allow, and was killed"
                                            : "makes 32-bit system calls, which are not recorded");
        return false;
    }
    call = {find_call(info.seccomp.nr)};
    if (call.kind == nullptr) {
        return false;
    }
    std::copy_n(info.seccomp.args, call.arguments.size(), call.arguments.begin());
    const bool wanted = SocketCalls::handles(*call.kind) ? sockets_.enter(tracee, call) : enter_file_call(tracee, call);
    if (!wanted) {
        call = {};
    }
    return wanted;
}

void Tracer::on_exit(const Tracee& tracee, OpenCall& call) {
    const __ptrace_syscall_info info = call_info(tracee.thread);
    if (call.kind == nullptr || info.op != PTRACE_SYSCALL_INFO_EXIT) {
        resume(PTRACE_CONT, tracee.thread);
        return;
    }
    const std::int64_t result = is_restart(info.exit.rval) ? -EINTR : info.exit.rval;
    if (SocketCalls::handles(*call.kind)) {
        sockets_.leave(tracee, processes_[tracee.process].serial, call, result);
    } else if (result == -EINTR) {
        call.events.clear();
    } else {
        leave_file_call(tracee, call, result);
    }
    if (call.unreadable && tracee.is_hidden()) {
        note_gap(tracee.process, "not_dumpable", "is not dumpable, so the kernel hides its paths and addresses");
    } else if (call.unreadable && result >= 0) {
        note_gap(tracee.process, "unreadable_path", "used a path or an address that could not be read");
    }
    resume(PTRACE_CONT, tracee.thread);
    for (Observation& event : call.events) {
        if (!event.target().empty()) {
            emit(tracee.process, std::move(event));
        }
    }
    call = {};
}

void Tracer::note_gap(pid_t process, std::string reason, std::string_view text) {
    if (std::exchange(processes_[process].gap_noted, true)) {
        return;
    }
    Observation event;
    event.op = Op::Gap;
    event.error = std::move(reason);
    event.text = fmt::format("process {} {}", process, text);
    emit(process, std::move(event));
}

void Tracer::emit(pid_t process, Observation event) {
    const auto found = processes_.find(process);
    event.time = now();
    event.pid = process;
    event.process = found == processes_.end() ? 0 : found->second.serial;
    queue_.push(std::move(event));
}

}  // namespace aftertrace::recorder

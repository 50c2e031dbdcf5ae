#include "recorder/output.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::recorder {
namespace {

// Time for a program to start and take the terminal.
constexpr Millis kFirstFrame = kSecond;
constexpr Millis kFrame = 250;

// These can take longer than that to start.
bool is_known_agent(const std::vector<std::string>& command) {
    return is_one_of(file_name_of(command.front()), {"claude", "codex", "gemini", "aider", "opencode", "goose", "amp",
                                                     "copilot", "cursor-agent", "qwen", "crush"});
}

bool is_raw(int terminal) {
    termios settings{};
    return tcgetattr(terminal, &settings) == 0 && (settings.c_lflag & (ICANON | ECHO)) != (ICANON | ECHO);
}

// The entry holds the number of the call that the process waits in, and then its arguments.
bool waits_for_terminal(pid_t process, int terminal) {
    const std::string call = read_file(fmt::format("/proc/{}/syscall", process)).value_or("");
    const std::vector<std::string_view> words = split(call, ' ');
    if (words.size() < 2 || parse_integer(words[0]) != SYS_read) {
        return false;
    }
    const long descriptor = std::strtol(std::string(words[1]).c_str(), nullptr, 16);
    struct stat theirs {};
    struct stat ours {};
    return stat(fmt::format("/proc/{}/fd/{}", process, descriptor).c_str(), &theirs) == 0 &&
           fstat(terminal, &ours) == 0 && theirs.st_rdev == ours.st_rdev;
}

// The command shares the descriptor, and may have made it non-blocking.
Status write_blocking(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const ssize_t written = write(descriptor, text.data(), text.size());
        if (written >= 0) {
            text.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN || errno == EINTR) {
            pollfd ready{descriptor, POLLOUT, 0};
            poll(&ready, 1, -1);
        } else {
            return fail_errno("write", "the events");
        }
    }
    return {};
}

// Whole lines, each write small enough that the command's own output cannot land inside it.
Status write_lines(int descriptor, std::string_view text, std::size_t limit) {
    while (!text.empty()) {
        const std::size_t last = text.rfind('\n', limit - 1);
        const std::string_view piece = text.substr(0, (last != std::string_view::npos ? last : text.find('\n')) + 1);
        RETURN_IF_ERROR(write_blocking(descriptor, piece.empty() ? text : piece));
        text.remove_prefix(piece.empty() ? text.size() : piece.size());
    }
    return {};
}

}  // namespace

Result<Output> Output::open(const Options& options) {
    if (options.output.empty() || options.output == "-") {
        return Output(Fd(), options.json || options.output == "-" ? STDOUT_FILENO : STDERR_FILENO, options);
    }
    Fd file(::open(options.output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0600));
    if (!file) {
        return fail_errno("write", options.output);
    }
    const int descriptor = file.get();
    return Output(std::move(file), descriptor, options);
}

Output::Output(Fd file, int descriptor, const Options& options)
    : file_(std::move(file)),
      descriptor_(descriptor),
      view_(report::Terminal::of(descriptor), options.json),
      shared_terminal_(!file_ && isatty(descriptor) != 0),
      silent_(shared_terminal_ && is_known_agent(options.command)),
      next_frame_(shared_terminal_ ? steady_now() + kFirstFrame : 0) {}

void Output::show(std::span<const session::ProcessEvent> events) {
    if (silent_) {
        return;
    }
    for (const session::ProcessEvent& event : events) {
        view_.add(event);
        if (shared_terminal_ && event.op == session::Op::Exec) {
            running_.insert(event.pid);
        } else if (event.op == session::Op::Exit) {
            running_.erase(event.pid);
        }
    }
}

void Output::flush(bool last) {
    if (shared_terminal_ && !last && !silent_) {
        silent_ = is_raw(descriptor_) || std::any_of(running_.begin(), running_.end(), [this](pid_t process) {
                      return waits_for_terminal(process, descriptor_);
                  });
    }
    if (silent_ || (!last && steady_now() < next_frame_ && !view_.is_large())) {
        return;
    }
    if (isatty(descriptor_) != 0) {
        next_frame_ = steady_now() + kFrame;
        view_.resize(report::Terminal::of(descriptor_));
    }
    const std::string text = view_.take();
    if (const Status written = write_lines(descriptor_, text, file_ ? text.size() : PIPE_BUF); !written) {
        silent_ = true;
        if (written.error().code != EPIPE) {
            say(fmt::format("aftertrace: {}; the session is still recorded\n", written.error().message));
        }
    }
}

void Output::say(std::string_view text) const {
    static_cast<void>(write_blocking(STDERR_FILENO, text));
}

void Output::leave_terminal() {
    silent_ = silent_ || !file_;
    const Fd null(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    dup2(null.get(), STDOUT_FILENO);
    dup2(null.get(), STDERR_FILENO);
}

}  // namespace aftertrace::recorder

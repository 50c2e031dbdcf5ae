#include "hook/last_resort.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <exception>

namespace aftertrace::hook {
namespace {

const std::string* volatile crash_output = nullptr;

#ifndef AFTERTRACE_SANITIZED
[[noreturn]] void leave(int /*signal*/) {
    if (const std::string* words = crash_output) {
        [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, words->data(), words->size());
    }
    _exit(0);
}

void catch_faults() {
    // A stack of its own, so that the handler still runs after an overflow.
    static std::array<char, 64 * 1024> spare_stack;
    const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_handler = leave;
    action.sa_flags = SA_ONSTACK;
    for (const int fault : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL}) {
        sigaction(fault, &action, nullptr);
    }
    std::set_terminate([] { leave(0); });
}
#else
// A sanitizer build must show its faults.
void catch_faults() {}
#endif

}  // namespace

void exit_quietly_on_faults() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    catch_faults();
}

void set_crash_output(std::string words) {
    static std::string kept;
    crash_output = nullptr;
    kept = std::move(words);
    crash_output = &kept;
}

}  // namespace aftertrace::hook

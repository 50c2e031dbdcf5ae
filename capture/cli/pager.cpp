#include "cli/pager.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/environment.h"
#include "base/program.h"
#include "base/text.h"
#include "cli/output.h"

namespace aftertrace::cli {
namespace {

/// What a shell exits with when it finds no such command.
constexpr int kCommandNotFound = 127;

/// Empty for none.
std::string pager_command() {
    if (std::getenv("PAGER") != nullptr) {
        return environment_variable("PAGER");
    }
    const std::string less = environment_variable("TERM").empty() ? "" : find_program("less");
    return less.empty() ? "" : shell_quote(less);
}

/// False if the pager never started.
bool show_in_pager(const std::string& command, std::string_view text) {
    // Keeps colours, and leaves the text on the screen.
    setenv("LESS", "FRX", 0);
    FILE* pager = popen(command.c_str(), "w");  // NOLINT(cert-env33-c): $PAGER is a shell command
    if (pager == nullptr) {
        return false;
    }
    // The person may quit before the end, and Ctrl+C is meant for the pager.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGINT, SIG_IGN);
    std::fwrite(text.data(), 1, text.size(), pager);
    const int status = pclose(pager);
    return !WIFEXITED(status) || WEXITSTATUS(status) != kCommandNotFound;
}

}  // namespace

void page(std::string_view text) {
    const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n'));
    const std::string command = terminal().rows > 0 && lines >= terminal().rows ? pager_command() : "";
    if (command.empty() || !show_in_pager(command, text)) {
        print(text);
    }
}

}  // namespace aftertrace::cli

#include <fcntl.h>
#include <unistd.h>

#include <span>

#include "base/unicode.h"
#include "recorder/launch.h"

namespace aftertrace::recorder {
namespace {

constexpr int kError = 2;

// `aftertrace run` has parsed the user's words, and passes: PROGRAM FORMAT POLICY OUTPUT COMMAND...
Result<int> run(std::span<char*> words) {
    if (words.size() < 5) {
        return fail("this program is started by `aftertrace run`; see `aftertrace run --help`");
    }
    // Our own files must not land on a closed standard descriptor. The command finds it closed again.
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; ++descriptor) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", O_RDWR | O_CLOEXEC);
        }
    }
    return launch({.own_program = words[0],
                   .policy = words[2],
                   .output = words[3],
                   .json = std::string_view(words[1]) == "json",
                   .command = {words.begin() + 4, words.end()}});
}

}  // namespace
}  // namespace aftertrace::recorder

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): out of memory ends the run either way
    const auto status = aftertrace::recorder::run(std::span(words, static_cast<std::size_t>(count)).subspan(1));
    if (!status) {
        fmt::print(stderr, "aftertrace: {}\n", aftertrace::terminal_safe(status.error().message));
    }
    return status.value_or(aftertrace::recorder::kError);
}

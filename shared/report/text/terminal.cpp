#include "report/text/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "base/environment.h"
#include "base/unicode.h"

namespace aftertrace::report {

Terminal Terminal::of(int descriptor) {
    if (isatty(descriptor) == 0) {
        return {};
    }
    winsize size{};
    ioctl(descriptor, TIOCGWINSZ, &size);
    const bool dumb = environment_variable("TERM") == "dumb";
    return {.colour = !dumb && environment_variable("NO_COLOR").empty(),
            .interactive = !dumb,
            .columns = size.ws_col,
            .rows = size.ws_row};
}

std::string Terminal::paint(std::string_view text, Tone tone) const {
    constexpr std::array kCodes{"", "1", "2", "32", "33", "1;31"};
    static_assert(kCodes.size() == static_cast<std::size_t>(Tone::Bad) + 1);
    std::string safe = terminal_safe(text);
    if (!colour || tone == Tone::Plain || safe.empty()) {
        return safe;
    }
    return std::string("\x1b[")
        .append(kCodes.at(static_cast<std::size_t>(tone)))
        .append("m")
        .append(safe)
        .append("\x1b[0m");
}

}  // namespace aftertrace::report

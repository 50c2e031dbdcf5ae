#include "report/text/wrap.h"

#include <algorithm>

#include "base/fit.h"
#include "base/text.h"
#include "base/unicode.h"

namespace aftertrace::report {

std::vector<std::string> wrapped(std::string_view text, std::size_t columns) {
    const std::string flat = replace_all(trim(text), "\n", " ");
    std::vector<std::string> lines(1);
    std::size_t used = 0;
    for (const std::string_view word : split(flat, ' ')) {
        const std::size_t width = display_width(word);
        if (used > 0 && columns > 0 && used + 1 + width > columns) {
            lines.emplace_back();
            used = 0;
        }
        lines.back().append(used > 0 ? " " : "").append(word);
        used += width + (used > 0 ? 1 : 0);
    }
    return lines;
}

std::vector<std::string> wrapped_to_fit(std::string_view text, std::size_t columns) {
    std::vector<std::string> lines = wrapped(text, columns);
    for (std::string& line : lines) {
        if (columns > 0 && display_width(line) > columns) {
            line = fit_command(line, columns);
        }
    }
    return lines;
}

std::string hanging(std::string_view text, std::size_t margin, std::size_t columns) {
    constexpr std::size_t kNarrowest = 20;
    const std::size_t room = columns == 0 ? 0 : std::max(columns, margin + kNarrowest) - margin;
    return join(wrapped(text, room), "\n" + std::string(margin, ' ')) + "\n";
}

std::string indented_block(std::string_view text, std::size_t margin) {
    const std::string indent(margin, ' ');
    return indent + replace_all(text.substr(0, text.find_last_not_of('\n') + 1), "\n", "\n" + indent) + "\n";
}

}  // namespace aftertrace::report

#include "report/markdown/markdown.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/unicode.h"

namespace aftertrace::report {
namespace {

constexpr std::size_t kSpanColumns = 1000;

/// More backticks than the text has in a row, so that nothing in it can close them.
std::string fence_for(std::string_view text, std::size_t shortest) {
    std::size_t run = 0;
    for (const char letter : text) {
        run = letter == '`' ? run + 1 : 0;
        shortest = std::max(shortest, run + 1);
    }
    return std::string(shortest, '`');
}

}  // namespace

std::string code_span(std::string_view text) {
    const std::string line = one_line(text, kSpanColumns);
    const std::string fence = fence_for(line, 1);
    return line.empty() ? "" : fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", line);
}

std::string code_block(std::string_view text, std::string_view language) {
    const std::string safe = terminal_safe(text);
    return fmt::format("{0}{1}\n{2}{3}{0}\n\n", fence_for(safe, 3), language, safe, safe.ends_with('\n') ? "" : "\n");
}

}  // namespace aftertrace::report

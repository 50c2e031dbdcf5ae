#include "report/text/call_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/unicode.h"
#include "call/plain_text.h"

namespace aftertrace::report {

std::string hunk_heading(const call::Hunk& hunk) {
    // An empty side is numbered by the line before it.
    return fmt::format("@@ -{},{} +{},{} @@", hunk.old_start - (hunk.old_count == 0 ? 1 : 0), hunk.old_count,
                       hunk.new_start - (hunk.new_count == 0 ? 1 : 0), hunk.new_count);
}

std::string hunks_text(std::span<const call::Hunk> hunks, const Terminal& terminal) {
    constexpr std::string_view kSigns = " +-";
    constexpr std::array kTones{Tone::Plain, Tone::Good, Tone::Bad};
    std::string text;
    for (const call::Hunk& hunk : hunks) {
        call::append_line(text, terminal.paint(hunk_heading(hunk), Tone::Dim));
        for (const call::DiffLine& line : hunk.lines) {
            const auto kind = static_cast<std::size_t>(line.kind);
            call::append_line(text, terminal.paint(kSigns[kind] + replace_all(line.text, "\n", "\\n"), kTones[kind]));
        }
    }
    return text;
}

std::string diff_text(std::span<const call::FileDiff> diffs, const Terminal& terminal) {
    std::string text;
    for (const call::FileDiff& diff : diffs) {
        const std::string path = replace_all(diff.path, "\n", "\\n");
        call::append_line(text, terminal.paint("--- " + path, Tone::Strong));
        call::append_line(text, terminal.paint("+++ " + path, Tone::Strong));
        call::append_line(text, hunks_text(diff.hunks, terminal));
    }
    return text;
}

}  // namespace aftertrace::report

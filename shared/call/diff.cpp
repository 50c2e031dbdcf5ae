#include "call/diff.h"

#include <algorithm>

namespace aftertrace::call {
namespace {

using LineKind = DiffLine::Kind;

constexpr std::size_t kContextLines = 3;

void add_lines(Hunk& hunk, LineKind kind, const Lines& lines, std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
        const bool has_newline = lines[index].ends_with('\n');
        add_line(hunk, kind, lines[index].substr(0, lines[index].size() - (has_newline ? 1 : 0)));
        hunk.lines.back().lacks_newline = !has_newline;
    }
}

std::string with_final_newline(std::string_view text) {
    return std::string(text).append(text.empty() || text.ends_with('\n') ? "" : "\n");
}

}  // namespace

void add_line(Hunk& hunk, LineKind kind, std::string_view text) {
    DiffLine line{kind, false, std::string(text)};
    if (kind != LineKind::Added) {
        line.old_line = hunk.old_start + hunk.old_count++;
    }
    if (kind != LineKind::Removed) {
        line.new_line = hunk.new_start + hunk.new_count++;
    }
    hunk.lines.push_back(std::move(line));
}

std::vector<Hunk> hunks_between(const Lines& before, const Lines& after) {
    std::vector<Hunk> hunks;
    std::size_t shown = 0;
    const std::vector<Difference> differences = compare_lines(before, after);
    for (std::size_t index = 0; index < differences.size(); ++index) {
        const Difference& one = differences[index];
        const std::size_t lead = std::min(kContextLines, one.old_begin - shown);
        if (hunks.empty() || one.old_begin - lead > shown) {
            hunks.push_back({.old_start = static_cast<std::int64_t>(one.old_begin - lead + 1),
                             .new_start = static_cast<std::int64_t>(one.new_begin - lead + 1)});
        }
        const std::size_t next = index + 1 < differences.size() ? differences[index + 1].old_begin : before.size();
        shown = std::min(one.old_end + kContextLines, next);
        add_lines(hunks.back(), LineKind::Context, before, one.old_begin - lead, one.old_begin);
        add_lines(hunks.back(), LineKind::Removed, before, one.old_begin, one.old_end);
        add_lines(hunks.back(), LineKind::Added, after, one.new_begin, one.new_end);
        add_lines(hunks.back(), LineKind::Context, before, one.old_end, shown);
    }
    return hunks;
}

std::vector<Hunk> diff_texts(std::string_view before, std::string_view after) {
    const std::string old_text = with_final_newline(before);
    const std::string new_text = with_final_newline(after);
    return old_text == new_text ? hunks_between(split_lines(before), split_lines(after))
                                : hunks_between(split_lines(old_text), split_lines(new_text));
}

}  // namespace aftertrace::call

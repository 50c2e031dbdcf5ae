#include "call/diff.h"

#include <algorithm>
#include <dtl/dtl.hpp>

#include "base/text.h"

namespace aftertrace::call {
namespace {

using LineKind = DiffLine::Kind;
using Lines = std::vector<std::string_view>;

constexpr std::size_t kContextLines = 3;
/// The search takes time with the square of the lines that differ. Past this, all is shown as replaced.
constexpr std::size_t kMaxLinesCompared = 2000;

Lines lines_of(std::string_view text) {
    return text.empty() ? Lines() : split(text.substr(0, text.size() - (text.ends_with('\n') ? 1 : 0)), '\n');
}

struct Edit {
    LineKind kind;
    std::string_view text;
};

void append_edits(std::vector<Edit>& script, LineKind kind, Lines::const_iterator first, Lines::const_iterator last) {
    std::for_each(first, last, [&](std::string_view text) { script.push_back({kind, text}); });
}

void append_shortest_script(std::vector<Edit>& script, const Lines& before, const Lines& after) {
    if (before.empty() || after.empty() || before.size() + after.size() > kMaxLinesCompared) {
        append_edits(script, LineKind::Removed, before.begin(), before.end());
        append_edits(script, LineKind::Added, after.begin(), after.end());
        return;
    }
    dtl::Diff<std::string_view, Lines> diff(before, after);
    diff.compose();
    const std::size_t start = script.size();
    for (const auto& [text, step] : diff.getSes().getSequence()) {
        const bool same = step.type == dtl::SES_COMMON;
        script.push_back({same                        ? LineKind::Context
                          : step.type == dtl::SES_ADD ? LineKind::Added
                                                      : LineKind::Removed,
                          text});
    }
    // Readers expect what was removed before what took its place.
    for (auto run = script.begin() + static_cast<std::ptrdiff_t>(start); run != script.end();) {
        const auto end =
            std::find_if(run, script.end(), [](const Edit& edit) { return edit.kind == LineKind::Context; });
        std::stable_partition(run, end, [](const Edit& edit) { return edit.kind == LineKind::Removed; });
        run = end == script.end() ? end : end + 1;
    }
}

std::vector<Edit> edit_script(const Lines& before, const Lines& after) {
    const auto [old_first, new_first] = std::mismatch(before.begin(), before.end(), after.begin(), after.end());
    const auto [old_last, new_last] = std::mismatch(before.rbegin(), std::make_reverse_iterator(old_first),
                                                    after.rbegin(), std::make_reverse_iterator(new_first));
    std::vector<Edit> script;
    append_edits(script, LineKind::Context, before.begin(), old_first);
    append_shortest_script(script, Lines(old_first, old_last.base()), Lines(new_first, new_last.base()));
    append_edits(script, LineKind::Context, old_last.base(), before.end());
    return script;
}

}  // namespace

void add_line(Hunk& hunk, LineKind kind, std::string_view text) {
    DiffLine line{kind, std::string(text)};
    if (kind != LineKind::Added) {
        line.old_line = hunk.old_start + hunk.old_count++;
    }
    if (kind != LineKind::Removed) {
        line.new_line = hunk.new_start + hunk.new_count++;
    }
    hunk.lines.push_back(std::move(line));
}

std::vector<Hunk> diff_texts(std::string_view before, std::string_view after) {
    const std::vector<Edit> script = edit_script(lines_of(before), lines_of(after));
    std::vector<bool> shown(script.size());
    for (std::size_t index = 0; index < script.size(); ++index) {
        const std::size_t end = script[index].kind == LineKind::Context ? 0 : index + kContextLines + 1;
        for (std::size_t near = index - std::min(index, kContextLines); near < std::min(end, shown.size()); ++near) {
            shown[near] = true;
        }
    }
    std::vector<Hunk> hunks;
    std::int64_t old_line = 1;
    std::int64_t new_line = 1;
    for (std::size_t index = 0; index < script.size(); ++index) {
        if (shown[index]) {
            if (index == 0 || !shown[index - 1]) {
                hunks.push_back({.old_start = old_line, .new_start = new_line});
            }
            add_line(hunks.back(), script[index].kind, script[index].text);
        }
        old_line += script[index].kind == LineKind::Added ? 0 : 1;
        new_line += script[index].kind == LineKind::Removed ? 0 : 1;
    }
    return hunks;
}

}  // namespace aftertrace::call

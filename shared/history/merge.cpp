#include "history/merge.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "call/line_diff.h"

namespace aftertrace::history {
namespace {

/// What one side put in place of some lines of the base.
struct Rewrite {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::span<const std::string_view> lines;

    bool only_adds() const { return begin == end; }
};

void add_rewrites(const call::Lines& base, const call::Lines& side, std::vector<Rewrite>& rewrites) {
    for (const call::Difference& one : call::compare_lines(base, side)) {
        rewrites.push_back(
            {one.old_begin, one.old_end, std::span(side).subspan(one.new_begin, one.new_end - one.new_begin)});
    }
}

/// `second` starts no earlier than `first`. Changes that merely meet can both be made, unless their order is open, or
/// one adds lines that the other has too.
bool collide(const Rewrite& first, const Rewrite& second) {
    if (second.begin != first.end) {
        return second.begin < first.end;
    }
    const auto repeats = [](const Rewrite& added, const Rewrite& other) {
        return added.only_adds() && std::ranges::find_first_of(added.lines, other.lines) != added.lines.end();
    };
    constexpr std::size_t kMaxCompared = 1'000'000;
    if (!first.only_adds() && !second.only_adds()) {
        return false;
    }
    return (first.only_adds() && second.only_adds()) || first.lines.size() * second.lines.size() > kMaxCompared ||
           repeats(first, second) || repeats(second, first);
}

/// False if a line would run into one that lacks its newline.
bool append_whole_lines(std::span<const std::string_view> lines, std::string& text) {
    if (!lines.empty() && !text.empty() && !text.ends_with('\n')) {
        return false;
    }
    for (const std::string_view line : lines) {
        text += line;
    }
    return true;
}

}  // namespace

std::optional<std::string> merge_texts(std::string_view base, std::string_view ours, std::string_view theirs) {
    const call::Lines base_lines = call::split_lines(base);
    const call::Lines our_lines = call::split_lines(ours);
    const call::Lines their_lines = call::split_lines(theirs);
    std::vector<Rewrite> rewrites;
    add_rewrites(base_lines, our_lines, rewrites);
    add_rewrites(base_lines, their_lines, rewrites);
    std::sort(rewrites.begin(), rewrites.end(), [](const Rewrite& left, const Rewrite& right) {
        return std::tie(left.begin, left.end) < std::tie(right.begin, right.end);
    });
    std::string merged;
    const Rewrite* last = nullptr;
    for (const Rewrite& rewrite : rewrites) {
        if (last != nullptr && last->begin == rewrite.begin && last->end == rewrite.end &&
            std::ranges::equal(last->lines, rewrite.lines)) {
            continue;
        }
        const std::size_t done = last == nullptr ? 0 : last->end;
        if ((last != nullptr && collide(*last, rewrite)) ||
            !append_whole_lines(std::span(base_lines).subspan(done, rewrite.begin - done), merged) ||
            !append_whole_lines(rewrite.lines, merged)) {
            return std::nullopt;
        }
        last = &rewrite;
    }
    const bool fits = append_whole_lines(std::span(base_lines).subspan(last == nullptr ? 0 : last->end), merged);
    return fits ? std::optional(std::move(merged)) : std::nullopt;
}

}  // namespace aftertrace::history

#include "call/line_diff.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>

namespace aftertrace::call {
namespace {

/// A line that both texts have: a number for its content, and its place.
struct SharedLine {
    std::uint32_t content = 0;
    std::uint32_t place = 0;
};
using SharedLines = std::span<const SharedLine>;
using LinePairs = std::vector<std::pair<std::size_t, std::size_t>>;

/// The search's time and memory grow with the square of this.
constexpr std::ptrdiff_t kMaxEditsSearched = 1024;

/// Myers's search for the fewest edits, which stops at kMaxEditsSearched.
class EditSearch {
public:
    EditSearch(SharedLines before, SharedLines after) : before_(before), after_(after) {
        for (std::ptrdiff_t edits = 0; edits == 0 || (edits <= kMaxEditsSearched && !is_done()); ++edits) {
            add_round(edits);
        }
    }

    bool is_done() const { return best_x_ == std::ssize(before_) && best_x_ - best_diagonal_ == std::ssize(after_); }

    /// Adds the equal lines on the way to the furthest point reached, and takes all up to there from the two sides.
    void take_path(SharedLines& before, SharedLines& after, LinePairs& pairs) const {
        const std::size_t start = pairs.size();
        std::ptrdiff_t diagonal = best_diagonal_;
        for (std::ptrdiff_t edits = best_edits_; edits >= 0; --edits) {
            const auto [from, first_x] = way_into(edits, diagonal);
            for (std::ptrdiff_t x = reach(edits, diagonal); x-- > first_x;) {
                pairs.emplace_back(line(before_, x).place, line(after_, x - diagonal).place);
            }
            diagonal = from;
        }
        std::reverse(pairs.begin() + static_cast<std::ptrdiff_t>(start), pairs.end());
        before = before.subspan(static_cast<std::size_t>(best_x_));
        after = after.subspan(static_cast<std::size_t>(best_x_ - best_diagonal_));
    }

private:
    static const SharedLine& line(SharedLines lines, std::ptrdiff_t index) {
        return lines[static_cast<std::size_t>(index)];
    }

    /// How far along `before` that many edits get on a diagonal; -1 if they cannot get onto it.
    std::ptrdiff_t reach(std::ptrdiff_t edits, std::ptrdiff_t diagonal) const {
        const bool exists = -edits <= diagonal && diagonal <= edits;
        return exists ? reaches_[static_cast<std::size_t>((edits * (edits + 1) + diagonal + edits) / 2)] : -1;
    }

    /// The diagonal that the last edit came from, and where it landed.
    std::pair<std::ptrdiff_t, std::ptrdiff_t> way_into(std::ptrdiff_t edits, std::ptrdiff_t diagonal) const {
        if (edits == 0) {
            return {0, 0};
        }
        const std::ptrdiff_t left = reach(edits - 1, diagonal - 1);
        const std::ptrdiff_t above = reach(edits - 1, diagonal + 1);
        const std::ptrdiff_t by_removing = left >= 0 && left < std::ssize(before_) ? left + 1 : -1;
        const std::ptrdiff_t by_adding = above - diagonal <= std::ssize(after_) ? above : -1;
        return by_removing > by_adding ? std::pair(diagonal - 1, by_removing) : std::pair(diagonal + 1, by_adding);
    }

    void add_round(std::ptrdiff_t edits) {
        for (std::ptrdiff_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
            std::ptrdiff_t x = way_into(edits, diagonal).second;
            while (x >= 0 && x < std::ssize(before_) && x - diagonal < std::ssize(after_) &&
                   line(before_, x).content == line(after_, x - diagonal).content) {
                ++x;
            }
            reaches_.push_back(static_cast<std::int32_t>(x));
            if (x >= 0 && 2 * x - diagonal > 2 * best_x_ - best_diagonal_) {
                best_x_ = x;
                best_diagonal_ = diagonal;
                best_edits_ = edits;
            }
        }
    }

    SharedLines before_;
    SharedLines after_;
    std::vector<std::int32_t> reaches_;
    std::ptrdiff_t best_x_ = 0;
    std::ptrdiff_t best_diagonal_ = 0;
    std::ptrdiff_t best_edits_ = 0;
};

void pair_by_search(SharedLines before, SharedLines after, LinePairs& pairs) {
    while (!before.empty() && !after.empty()) {
        EditSearch(before, after).take_path(before, after, pairs);
    }
}

/// The longest run, in order on both sides, of lines that each side has once. They are indexes into the two.
LinePairs anchors_of(SharedLines before, SharedLines after, std::size_t contents) {
    struct Seen {
        std::size_t in_before = 0;
        std::size_t in_after = 0;
        std::size_t index = 0;
    };
    std::vector<Seen> seen(contents);
    for (const SharedLine& line : before) {
        ++seen[line.content].in_before;
    }
    for (std::size_t index = 0; index < after.size(); ++index) {
        ++seen[after[index].content].in_after;
        seen[after[index].content].index = index;
    }
    const auto partner = [&](std::size_t index) { return seen[before[index].content].index; };
    std::vector<std::size_t> ends;  // of the best run of each length
    std::vector<std::size_t> previous(before.size());
    for (std::size_t index = 0; index < before.size(); ++index) {
        if (const Seen& line = seen[before[index].content]; line.in_before == 1 && line.in_after == 1) {
            const auto place = std::ranges::lower_bound(ends, line.index, {}, partner);
            previous[index] = place == ends.begin() ? 0 : *(place - 1);
            (place == ends.end() ? ends.emplace_back() : *place) = index;
        }
    }
    LinePairs anchors(ends.size());
    for (std::size_t count = ends.size(), index = ends.empty() ? 0 : ends.back(); count-- > 0;
         index = previous[index]) {
        anchors[count] = {index, partner(index)};
    }
    return anchors;
}

LinePairs pair_shared_lines(SharedLines before, SharedLines after, std::size_t contents) {
    LinePairs pairs;
    if (const EditSearch search(before, after); search.is_done()) {
        search.take_path(before, after, pairs);
        return pairs;
    }
    std::size_t old_done = 0;
    std::size_t new_done = 0;
    for (const auto& [old_index, new_index] : anchors_of(before, after, contents)) {
        pair_by_search(before.subspan(old_done, old_index - old_done), after.subspan(new_done, new_index - new_done),
                       pairs);
        pairs.emplace_back(before[old_index].place, after[new_index].place);
        old_done = old_index + 1;
        new_done = new_index + 1;
    }
    pair_by_search(before.subspan(old_done), after.subspan(new_done), pairs);
    return pairs;
}

/// Within the range. A line that only one side has can match nothing, so the search never sees it.
LinePairs pair_equal_lines(const Lines& before, const Lines& after, const Difference& range) {
    std::unordered_map<std::string_view, std::uint32_t> numbers;
    std::vector<SharedLine> old_lines;
    for (std::size_t place = range.old_begin; place < range.old_end; ++place) {
        const auto number = numbers.try_emplace(before[place], static_cast<std::uint32_t>(numbers.size())).first;
        old_lines.push_back({number->second, static_cast<std::uint32_t>(place)});
    }
    std::vector<bool> is_shared(numbers.size());
    std::vector<SharedLine> new_lines;
    for (std::size_t place = range.new_begin; place < range.new_end; ++place) {
        if (const auto number = numbers.find(after[place]); number != numbers.end()) {
            is_shared[number->second] = true;
            new_lines.push_back({number->second, static_cast<std::uint32_t>(place)});
        }
    }
    std::erase_if(old_lines, [&is_shared](const SharedLine& line) { return !is_shared[line.content]; });
    return pair_shared_lines(old_lines, new_lines, numbers.size());
}

}  // namespace

Lines split_lines(std::string_view text) {
    Lines lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

std::vector<Difference> compare_lines(const Lines& before, const Lines& after) {
    Difference range{0, before.size(), 0, after.size()};
    const auto has_both = [&range] { return range.old_begin < range.old_end && range.new_begin < range.new_end; };
    for (; has_both() && before[range.old_begin] == after[range.new_begin]; ++range.new_begin) {
        ++range.old_begin;
    }
    for (; has_both() && before[range.old_end - 1] == after[range.new_end - 1]; --range.new_end) {
        --range.old_end;
    }
    LinePairs pairs = pair_equal_lines(before, after, range);
    pairs.emplace_back(range.old_end, range.new_end);
    std::vector<Difference> differences;
    for (const auto& [old_place, new_place] : pairs) {
        if (range.old_begin < old_place || range.new_begin < new_place) {
            differences.push_back({range.old_begin, old_place, range.new_begin, new_place});
        }
        range.old_begin = old_place + 1;
        range.new_begin = new_place + 1;
    }
    return differences;
}

}  // namespace aftertrace::call

#include "history/weave.h"

#include <deque>

#include "call/line_diff.h"
#include "history/markers.h"

namespace aftertrace::history {
namespace {

/// A secret's kind depends on how it was recognised, which can differ from one version to the next.
std::string_view comparable(std::string_view line, std::deque<std::string>& owned) {
    const std::vector<Marker> markers = markers_in(line);
    if (markers.empty()) {
        return line;
    }
    std::string& key = owned.emplace_back();
    std::size_t done = 0;
    for (const Marker& marker : markers) {
        key.append(line.substr(done, marker.begin - done)).append(marker.fingerprint);
        done = marker.end;
    }
    return key.append(line.substr(done));
}

}  // namespace

void Weave::advance(std::string_view text, Author author) {
    std::deque<std::string> owned;
    call::Lines before;
    for (const Strand& strand : strands_) {
        if (strand.removed_by == kNobody) {
            before.push_back(comparable(strand.text, owned));
        }
    }
    const call::Lines lines = call::split_lines(text);
    call::Lines after;
    for (const std::string_view line : lines) {
        after.push_back(comparable(line, owned));
    }
    const std::vector<call::Difference> differences = call::compare_lines(before, after);

    std::vector<Strand> woven;
    auto next = strands_.begin();
    std::size_t passed = 0;
    const auto pass_until = [&](std::size_t end, bool removes) {
        for (; passed < end; ++next) {
            const bool is_present = next->removed_by == kNobody;
            passed += is_present ? 1 : 0;
            if (!is_present || !removes) {
                woven.push_back(std::move(*next));
            } else if (author != kNobody && next->added_by == kNobody) {
                woven.push_back({std::move(next->text), kNobody, author});
            }
        }
    };
    for (const call::Difference& difference : differences) {
        pass_until(difference.old_begin, false);
        pass_until(difference.old_end, true);
        for (std::size_t index = difference.new_begin; index < difference.new_end; ++index) {
            woven.push_back({std::string(lines[index]), author});
        }
    }
    woven.insert(woven.end(), std::make_move_iterator(next), std::make_move_iterator(strands_.end()));
    strands_ = std::move(woven);
}

std::vector<Weave::Line> Weave::now() const {
    std::vector<Line> lines;
    for (const Strand& strand : strands_) {
        if (strand.removed_by == kNobody) {
            lines.push_back({strand.text, strand.added_by});
        }
    }
    return lines;
}

std::vector<Weave::Line> Weave::without_authors() const {
    std::vector<Line> lines;
    for (const Strand& strand : strands_) {
        if (strand.added_by == kNobody) {
            if (!lines.empty() && !lines.back().text.ends_with('\n')) {
                lines.back().text += '\n';
            }
            lines.push_back({strand.text, strand.removed_by});
        }
    }
    return lines;
}

}  // namespace aftertrace::history

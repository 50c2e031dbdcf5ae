#include "analysis/touches.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace aftertrace::analysis {
namespace {

FileTouch describe(const Review& review, const Touch& touch, PathMatch match) {
    return {origin_of(review, touch.time, touch.call, touch.activity), touch, attempt_of(review, touch), match,
            is_noise(review, touch)};
}

void sort_oldest_first(std::vector<FileTouch>& touches) {
    std::stable_sort(touches.begin(), touches.end(), [](const FileTouch& left, const FileTouch& right) {
        return is_earlier(left.origin, right.origin);
    });
}

void move_into(std::vector<FileTouch>& to, std::vector<FileTouch>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

bool sweeps_over_any(const rules::FileEffect& effect, std::string_view path, const std::set<std::string_view>& files) {
    if (path.empty()) {
        return false;
    }
    const std::string_view start = effect.glob ? path.substr(0, path.find_first_of("*?[")) : path;
    for (auto file = files.lower_bound(start); file != files.end() && file->starts_with(start); ++file) {
        if (sweeps_over(effect, path, *file)) {
            return true;
        }
    }
    return false;
}

}  // namespace

Attempt attempt_of(const Review& review, const Touch& touch) {
    if (touch.activity != kNone) {
        const session::Activity& activity = review.session.processes.activities[touch.activity];
        return activity.blocked ? Attempt::Blocked : activity.failed ? Attempt::Failed : Attempt::Done;
    }
    if (touch.call == kNone) {
        return Attempt::Done;
    }
    const session::Call& call = review.session.calls[touch.call];
    if (call.tool == "Bash" && touch.effect.evidence == rules::Evidence::Reported) {
        return Attempt::Done;
    }
    constexpr std::array kByOutcome{Attempt::Unknown, Attempt::Done, Attempt::Failed, Attempt::Denied,
                                    Attempt::Cancelled};
    static_assert(kByOutcome.size() == kEnumNames<session::Outcome>.size());
    return kByOutcome[static_cast<std::size_t>(call.outcome)];
}

bool is_noise(const Review& review, const Touch& touch) {
    return touch.activity != kNone && !touch.sensitive && review.session.processes.activities[touch.activity].noise;
}

std::uint64_t unknown_commands_in(const Review& review, const Scope& scope) {
    std::uint64_t count = 0;
    for (Index call = 0; call < review.calls.size(); ++call) {
        if (review.calls[call].unknown_commands != 0 && !review.is_inherited(call) &&
            scope.includes(review.session.calls[call].started)) {
            count += review.calls[call].unknown_commands;
        }
    }
    return count;
}

void FileHistory::drop_reads() {
    std::erase_if(touches, [](const FileTouch& touch) { return touch.touch.effect.action == rules::Action::Read; });
}

void FileHistory::merge(FileHistory other) {
    move_into(touches, other.touches);
    move_into(undecided, other.undecided);
    unknown_commands += other.unknown_commands;
    folded += other.folded;
}

void FileHistory::finish(const PathPattern& pattern) {
    std::set<std::string_view> files;
    for (const FileTouch& known : touches) {
        const rules::FileEffect& effect = known.touch.effect;
        for (const std::string* path : {&effect.path, &effect.renamed_to}) {
            // A failed touch is no sign that the file was ever there.
            if (!undecided.empty() && !effect.glob && known.attempt != Attempt::Failed && pattern.matches(*path)) {
                files.insert(*path);
            }
        }
    }
    std::erase_if(undecided, [&files](const FileTouch& candidate) {
        const rules::FileEffect& effect = candidate.touch.effect;
        return !sweeps_over_any(effect, effect.path, files) && !sweeps_over_any(effect, effect.renamed_to, files);
    });
    move_into(touches, undecided);
    undecided.clear();
    sort_oldest_first(touches);
}

FileHistory touches_matching(const Review& review, const PathPattern& pattern, const Scope& scope, bool alone) {
    FileHistory history{.unknown_commands = unknown_commands_in(review, scope)};
    for (const Touch& touch : review.touches) {
        if (!scope.includes(touch.time) || belongs_elsewhere(review, touch.call, touch.activity, alone)) {
            continue;
        }
        const rules::FileEffect& effect = touch.effect;
        if (const PathMatch match = pattern.match(effect, review.session.cwd); match != PathMatch::None) {
            history.touches.push_back(describe(review, touch, match));
        } else if (effect.action != rules::Action::Read && is_sweeping(effect, effect.path, review.session.cwd)) {
            history.undecided.push_back(describe(review, touch, effect.glob ? PathMatch::Pattern : PathMatch::Folder));
        }
    }
    return history;
}

FileHistory touches_of(const Review& review, Noise noise) {
    FileHistory history{.unknown_commands = unknown_commands_in(review, {})};
    for (const Touch& touch : review.touches) {
        if (review.is_inherited(touch.call)) {
            continue;
        }
        if (noise == Noise::Fold && is_noise(review, touch)) {
            ++history.folded;
        } else {
            history.touches.push_back(describe(review, touch, PathMatch::Direct));
        }
    }
    sort_oldest_first(history.touches);
    return history;
}

}  // namespace aftertrace::analysis

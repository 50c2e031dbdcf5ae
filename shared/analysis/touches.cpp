#include "analysis/touches.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "analysis/repeated_changes.h"

namespace aftertrace::analysis {
namespace {

void sort_oldest_first(std::vector<FileTouch>& touches) {
    std::stable_sort(touches.begin(), touches.end(), [](const FileTouch& left, const FileTouch& right) {
        return is_earlier(left.origin, right.origin);
    });
}

void move_into(std::vector<FileTouch>& to, std::vector<FileTouch>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

Attempt attempt_of(const AnalyzedSession& analyzed, const Touch& touch) {
    if (touch.activity != kNone) {
        const session::Activity& activity = analyzed.session.processes.activities[touch.activity];
        if (activity.blocked) {
            return Attempt::Blocked;
        }
        return activity.failed ? Attempt::Failed : Attempt::Done;
    }
    if (touch.call == kNone) {
        return Attempt::Done;
    }
    const session::Call& call = analyzed.session.calls[touch.call];
    if (call.kind == call::ToolKind::Shell && touch.effect.evidence == effects::TouchSource::Reported) {
        return Attempt::Done;
    }
    if (touch.effect.evidence == effects::TouchSource::Observed) {
        return touch.effect.conditional ? Attempt::Unknown : Attempt::Done;
    }
    if ((touch.effect.conditional && call.outcome == session::Outcome::Ok) ||
        (call.outcome == session::Outcome::Denied && call.may_have_run())) {
        return Attempt::Unknown;
    }
    constexpr std::array kByOutcome{Attempt::Unknown, Attempt::Done, Attempt::Failed, Attempt::Denied,
                                    Attempt::Cancelled};
    static_assert(kByOutcome.size() == kEnumNames<session::Outcome>.size());
    return kByOutcome[static_cast<std::size_t>(call.outcome)];
}

bool is_noise(const AnalyzedSession& analyzed, const Touch& touch) {
    return touch.activity != kNone && !touch.sensitive && analyzed.session.processes.activities[touch.activity].noise;
}

std::uint64_t unknown_commands_in(const AnalyzedSession& analyzed, const Scope& scope) {
    std::uint64_t count = 0;
    for (Index call = 0; call < analyzed.calls.size(); ++call) {
        if (analyzed.calls[call].unknown_commands != 0 && !analyzed.is_inherited(call) &&
            scope.includes(analyzed.session.calls[call].started)) {
            count += analyzed.calls[call].unknown_commands;
        }
    }
    return count;
}

FileTouch file_touch(const AnalyzedSession& analyzed, const Touch& touch, PathMatch match) {
    return {touch, origin_of(analyzed, touch.time, touch.call, touch.activity), attempt_of(analyzed, touch), match,
            is_noise(analyzed, touch)};
}

void FileHistory::drop_reads() {
    std::erase_if(touches, [](const FileTouch& touch) { return touch.effect.action == effects::Action::Read; });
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
        const effects::FileEffect& effect = known.effect;
        for (const std::string_view path : effect.ends()) {
            // A failed touch is no sign that the file was ever there.
            if (!undecided.empty() && !effect.glob && known.attempt != Attempt::Failed && pattern.matches(path)) {
                files.insert(path);
            }
        }
    }
    std::erase_if(undecided,
                  [&files](const FileTouch& candidate) { return !sweeps_over_any(candidate.effect, files); });
    move_into(touches, undecided);
    undecided.clear();
    sort_oldest_first(touches);
}

FileHistory touches_matching(const AnalyzedSession& analyzed, const PathPattern& pattern, const Scope& scope,
                             bool single_session) {
    FileHistory history{.unknown_commands = unknown_commands_in(analyzed, scope)};
    const RepeatedChanges repeated(analyzed);
    for (const Touch& touch : analyzed.touches) {
        if (!scope.includes(touch.time) || repeated.contains(touch) ||
            belongs_elsewhere(analyzed, touch.call, touch.activity, single_session)) {
            continue;
        }
        const effects::FileEffect& effect = touch.effect;
        if (const PathMatch match = pattern.match(effect, analyzed.session.cwd); match != PathMatch::None) {
            history.touches.push_back(file_touch(analyzed, touch, match));
        } else if (effect.action != effects::Action::Read && is_sweeping(effect, effect.path, analyzed.session.cwd)) {
            history.undecided.push_back(
                file_touch(analyzed, touch, effect.glob ? PathMatch::Pattern : PathMatch::Folder));
        }
    }
    return history;
}

FileHistory touches_of(const AnalyzedSession& analyzed, Noise noise) {
    FileHistory history{.unknown_commands = unknown_commands_in(analyzed, {})};
    const RepeatedChanges repeated(analyzed);
    for (const Touch& touch : analyzed.touches) {
        if (analyzed.is_inherited(touch.call) || repeated.contains(touch)) {
            continue;
        }
        if (noise == Noise::Fold && is_noise(analyzed, touch)) {
            ++history.folded;
        } else {
            history.touches.push_back(file_touch(analyzed, touch, PathMatch::Direct));
        }
    }
    sort_oldest_first(history.touches);
    return history;
}

}  // namespace aftertrace::analysis

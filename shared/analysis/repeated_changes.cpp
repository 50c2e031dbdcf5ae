#include "analysis/repeated_changes.h"

#include "analysis/touches.h"

namespace aftertrace::analysis {

RepeatedChanges::RepeatedChanges(const AnalyzedSession& analyzed) : analyzed_(analyzed) {
    if (analyzed.session.processes.activities.empty()) {
        return;
    }
    for (const Touch& touch : analyzed.touches) {
        if (touch.activity != kNone && touch.effect.action != effects::Action::Read &&
            attempt_of(analyzed, touch) == Attempt::Done && !is_noise(analyzed, touch)) {
            const Millis time = analyzed.session.processes.activities[touch.activity].time;
            calls_by_time_[{touch.effect.path, touch.effect.action}].emplace(time, touch.call);
        }
    }
}

bool RepeatedChanges::contains(const Touch& touch) const {
    if (touch.activity != kNone || touch.call == kNone || touch.effect.evidence != effects::TouchSource::Observed) {
        return false;
    }
    const auto same = calls_by_time_.find({touch.effect.path, touch.effect.action});
    if (same == calls_by_time_.end()) {
        return false;
    }
    const session::Call& call = analyzed_.session.calls[touch.call];
    const auto first = same->second.lower_bound(call.started);
    // History looks just after the call's end.
    return first != same->second.end() && (first->second == touch.call || first->first <= call.ended + kSecond);
}

}  // namespace aftertrace::analysis

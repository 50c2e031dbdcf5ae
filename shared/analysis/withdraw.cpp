#include "analysis/withdraw.h"

#include <algorithm>
#include <utility>

namespace aftertrace::analysis {
namespace {

/// `keeps` is given a row, its index and the index that it would move to. `withdrawn` counts the rows that ever went.
template <class Row, class Test>
void erase_since(SharedVector<Row>& rows, Index added_before, Index& withdrawn, Test keeps) {
    std::size_t kept = added_before - std::min(added_before, withdrawn);  // no later than its first row
    for (std::size_t index = kept; index < rows.size(); ++index) {
        if (!keeps(rows[index], index, kept)) {
            continue;
        }
        if (kept != index) {
            Row row = rows[index];
            rows.edit(kept) = std::move(row);
        }
        ++kept;
    }
    for (; rows.size() > kept; ++withdrawn) {
        rows.pop_back();
    }
}

}  // namespace

void Withdrawals::note_new_call(const AnalyzedSession& analyzed) {
    added_before.push_back({static_cast<Index>(analyzed.touches.size()) + withdrawn.touches,
                            static_cast<Index>(analyzed.findings.size()) + withdrawn.findings,
                            static_cast<Index>(analyzed.secrets.size()) + withdrawn.secrets});
}

void Withdrawals::withdraw_touches(AnalyzedSession& analyzed, Index call,
                                   const std::function<bool(const Touch&)>& goes) {
    const AnalyzedCall told = analyzed.calls[call];
    const auto keeps = [&](const Touch& touch, std::size_t index, std::size_t new_index) {
        const bool is_kept = touch.call != call || !goes(touch);
        if (touch.call != kNone && analyzed.calls[touch.call].first_touch == index) {
            analyzed.calls.edit(touch.call).first_touch = static_cast<Index>(new_index);
        }
        if (!is_kept && index >= told.first_touch && index < told.first_touch + told.touch_count) {
            --analyzed.calls.edit(call).touch_count;
        }
        return is_kept;
    };
    erase_since(analyzed.touches, added_before[call].touches, withdrawn.touches, keeps);
}

void Withdrawals::withdraw_input(AnalyzedSession& analyzed, Index call) {
    withdraw_touches(analyzed, call,
                     [](const Touch& touch) { return touch.effect.evidence != effects::TouchSource::Observed; });
    if (!analyzed.session.calls[call].held) {
        erase_since(analyzed.findings, added_before[call].findings, withdrawn.findings,
                    [call](const SessionFinding& found, std::size_t, std::size_t) {
                        return found.call != call || found.activity != kNone;
                    });
        analyzed.calls.edit(call).worst = rules::Severity::None;
    }
    erase_since(analyzed.secrets, added_before[call].secrets, withdrawn.secrets,
                [call](const SecretSighting& sighting, std::size_t, std::size_t) {
                    return sighting.call != call || sighting.role != Role::Used;
                });
}

}  // namespace aftertrace::analysis

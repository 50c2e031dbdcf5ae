#pragma once

#include <functional>

#include "analysis/analyzed_session.h"

namespace aftertrace::analysis {

/// Takes rows out of the analysis when a later record knows better. It looks only at the rows that were added since the
/// call began, which are few: a call's records lie close together.
struct Withdrawals {
    struct Counts {
        Index touches = 0;
        Index findings = 0;
        Index secrets = 0;
    };

    SharedVector<Counts> added_before;  ///< parallel to the calls: the rows ever added before each
    Counts withdrawn;

    void note_new_call(const AnalyzedSession& analyzed);

    void withdraw_touches(AnalyzedSession& analyzed, Index call, const std::function<bool(const Touch&)>& goes);

    /// All that was made of a call's input. The findings of a held call stay, since they are why it was held.
    void withdraw_input(AnalyzedSession& analyzed, Index call);
};

}  // namespace aftertrace::analysis

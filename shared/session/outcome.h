#pragma once

#include "session/session.h"

// The one place that decides how a call ended, and whether it ran.
namespace aftertrace::session {

/// What one source says came of a call.
struct Report {
    bool given = false;
    Outcome outcome = Outcome::Unknown;
    Ran ran = Ran::Unknown;  ///< where it says so outright
    bool unsure = false;     ///< it has the same words for a call that ran and for one that did not
    Millis time = 0;
};

/// Each source has a place of its own, so the order in which they are read makes no difference.
struct CallEvidence {
    Report repeat;  ///< a hook event that has only the text which the model was given
    Report hook;
    Report transcript;
    Report correction;  ///< the transcript, read again by a later release
    Report guard;
    Report task_end;
    bool started = false;
};

/// Sets the call's `outcome`, `ran` and `ended`.
void settle_outcome(Call& call, const CallEvidence& evidence);

}  // namespace aftertrace::session

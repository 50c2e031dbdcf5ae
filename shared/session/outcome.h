#pragma once

#include <cstdint>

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

/// Who tells of a call's end. A later one dates it better.
enum class Reporter : std::uint8_t {
    Repeat,  ///< a hook event that has only the text which the model was given
    Transcript,
    Correction,  ///< the transcript, read again by a later release
    Hook,
    TaskEnd,
    Guard,
};

/// Each reporter has a place of its own, so the order in which they are read makes no difference.
/// It is packed, since one is kept for every call.
struct CallEvidence {
    std::uint64_t bits = 0;  ///< a byte for each reporter, and one more for whether the call started
    Millis time = 0;         ///< by the best reporter but TaskEnd
    Millis task_time = 0;    ///< apart, since a call that starts another task takes this report back

    /// Its time is right only for the best reporter, and for TaskEnd.
    Report from(Reporter reporter) const;
    void set(Reporter reporter, const Report& report);
    bool has_started() const;
    void set_started();
};

/// Sets the call's `outcome`, `ran` and `ended`.
void settle_outcome(Call& call, const CallEvidence& evidence);

}  // namespace aftertrace::session

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/gate.h"
#include "queries/questions.h"

namespace aftertrace::queries {

/// What could not be judged never counts as passed.
enum class Verdict : std::uint8_t { Passed, Breached, Unjudged };

struct SessionVerdict {
    analysis::Summary summary;
    std::vector<analysis::GateCheck> checks;  ///< of what could be read
    Verdict verdict = Verdict::Passed;
    std::string reason;  ///< why it is Unjudged
};

struct GateResult {
    analysis::Gate gate;
    std::vector<SessionVerdict> sessions;
    bool session_missing = false;  ///< there was nothing to check, and require_session makes that a breach
    Verdict verdict = Verdict::Passed;

    std::uint64_t count(Verdict wanted) const;
};

/// The configured gate. A mistake anywhere in config.toml is an error, because sessions may then have been recorded
/// without the user's patterns or guard.
Result<analysis::Gate> load_gate(const Locations& locations);

/// Judges the sessions that the selection names, with those inside a run. If it names none, judges those in its scope
/// that the gate's range takes. It reads no log, so it is quick.
GateResult check_gate(const library::Snapshot& snapshot, const analysis::Gate& gate, const Selection& selection);

}  // namespace aftertrace::queries

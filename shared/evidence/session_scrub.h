#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "evidence/checkpoint.h"
#include "redact/redactor.h"

namespace aftertrace::evidence {

struct ScrubbedSession {
    std::uint64_t records = 0;   ///< that changed
    bool keeps_secrets = false;  ///< of a kind that cannot be scrubbed
};

/// Takes the known secrets out of a session: its log, the other files of its folder, its caches and the signer's copy.
/// Whatever stops it, each file is either as it was or scrubbed whole.
Result<ScrubbedSession> scrub_session(const Checkpointer& checkpointer, const std::string& session,
                                      redact::Redactor& redactor);

/// How far a look for secrets got.
struct Look {
    bool needs_scrub = false;
    bool keeps_secrets = false;               ///< of a kind that cannot be scrubbed
    std::optional<std::uint64_t> stopped_at;  ///< the offset to go on from, if time ran out
};

/// Only reads, from `offset` on and until `deadline` on the steady clock. A session that only the signer has cannot be
/// looked at here, so it needs a scrub.
Result<Look> look_for_secrets(const Checkpointer& checkpointer, const std::string& session, redact::Redactor& redactor,
                              std::uint64_t offset, Millis deadline);

}  // namespace aftertrace::evidence

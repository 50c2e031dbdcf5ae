#pragma once

#include <optional>
#include <string>

#include "evidence/settings.h"
#include "store/store.h"

namespace aftertrace::evidence {

/// Deletes a session and leaves the signed note that explains its absence. It works on a full disk, and while hooks
/// still record the session: what they add later starts a new log. Nothing dated up to `last_activity`, or up to
/// now, is copied from a transcript again.
Status prune_session(const store::Store& store, const std::optional<SignerSettings>& signer, const std::string& session,
                     Millis last_activity);

}  // namespace aftertrace::evidence

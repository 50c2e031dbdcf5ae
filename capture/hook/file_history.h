#pragma once

#include "hook/event.h"

namespace aftertrace::hook {

/// What history needs of a draft, taken before redaction uses it up. Empty unless the draft is a call or a result.
DecodedCall decode_call(const clients::Client& client, const record::Draft& draft);

/// Looks at the files before a call, after it, or at a turn's end. It comes after the guard has answered, and if the
/// disk hangs it ends the process.
void keep_history(Event& event);

/// What the event's call would destroy that history cannot bring back, in words; empty if nothing.
std::string foreseen_loss(Event& event);

}  // namespace aftertrace::hook

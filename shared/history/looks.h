#pragma once

#include <optional>
#include <string>

#include "call/request.h"
#include "effects/effects.h"
#include "history/settings.h"
#include "store/writer.h"

// The hook's part. Nothing here fails: what could not be seen becomes a gap in the record.
namespace aftertrace::history {

/// How long a hook may look before the call runs without.
inline constexpr Millis kLookTime = kSecond;

/// One run of the hook.
struct HookRun {
    store::Writer& writer;
    const Settings& settings;
    std::string session;         ///< as stored
    std::string client;          ///< as a record's head says it
    std::string client_project;  ///< where the client says that the session began; may be empty
    effects::Roots roots;
    Millis deadline = steady_now() + kLookTime;
};

/// `head` is that of the call's record, as stored.
void look_before(const HookRun& run, const record::Head& head, const call::Request& request);

struct CallEnd {
    bool finished = true;  ///< false for a result that does not show that the call ran
    bool in_background = false;
    std::optional<Millis> ran_for;  ///< without any wait for permission
    bool failed = false;
};

/// `request` is needed only for a call without an id.
void look_after(const HookRun& run, const record::Head& head, const call::Request& request, const CallEnd& end);

/// Settles the calls of one agent, the main one if `agent` is empty, that will get no result now.
void look_at_turn_end(const HookRun& run, std::string_view agent, bool ends_session);

/// What the call's text shows that it would destroy beyond recovery, in words; empty if nothing.
std::string foreseen_loss(const HookRun& run, const call::Request& request);

}  // namespace aftertrace::history

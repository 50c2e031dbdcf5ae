#pragma once

#include <cstdint>
#include <vector>

#include "session/session.h"

namespace aftertrace::session {

struct Step {
    enum class Kind : std::uint8_t { Prompt, Message, Call, Mark, Thought };
    Kind kind = Kind::Call;
    Index index = kNone;  ///< into the session's list of that kind
    Millis time = 0;
    std::uint32_t depth = 0;  ///< how many subagents deep
};

enum class Thoughts : std::uint8_t { Omit, Include };

/// Everything in reading order: by time, with each subagent's steps straight after the call that started it.
std::vector<Step> story_of(const Session& session, Thoughts thoughts = Thoughts::Omit);

}  // namespace aftertrace::session

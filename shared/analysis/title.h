#pragma once

#include "session/session.h"

namespace aftertrace::analysis {

/// The earliest prompt that the session did not inherit; null if there is none.
inline const session::Message* first_own_prompt(const session::Session& session) {
    const session::Message* first = nullptr;
    for (const session::Message& prompt : session.prompts) {
        first = !prompt.inherited && (first == nullptr || prompt.time < first->time) ? &prompt : first;
    }
    return first;
}

/// That prompt, or the command of a run.
inline const std::string& title_of(const session::Session& session) {
    const session::Message* first = session.is_run ? nullptr : first_own_prompt(session);
    return first == nullptr ? session.command : first->summary;
}

}  // namespace aftertrace::analysis

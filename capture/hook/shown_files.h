#pragma once

#include <string>
#include <vector>

#include "hook/event.h"

// Much reaches the model with no call, and the transcript tells of it too late for the call that sends it on.
namespace aftertrace::hook {

/// Learns the secrets of the files that the payload says the model is about to see, or that a skill's command reads.
/// Nothing of the files is stored.
void learn_shown_files(Event& event, const clients::HookEvent& sent);

/// The fingerprints of the secrets that the guard would hold, if a call spelt these files out.
std::vector<std::string> secrets_in_files(Event& event, const std::vector<std::string>& paths);

/// For the guard, before a call that reaches a host: copies what the transcript has gained, such as a `!` command.
void catch_up_before_sending(Event& event, const record::Draft& call);

}  // namespace aftertrace::hook

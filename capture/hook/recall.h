#pragma once

#include "hook/event.h"
#include "rules/rule_set.h"
#include "rules/session_memory.h"

namespace aftertrace::hook {

/// What the session's latest calls did, from its log. What cannot be read is left out.
rules::SessionMemory recall_session(const Event& event, const rules::RuleSet& rule_set, const effects::Roots& roots);

}  // namespace aftertrace::hook

#pragma once

#include <vector>

#include "approvals/approvals.h"
#include "hook/event.h"
#include "rules/rule_set.h"

namespace aftertrace::hook {

struct Ruling {
    rules::Decision decision = rules::Decision::Allow;
    std::vector<rules::Finding> findings;         ///< those that made the decision, gravest first
    std::vector<approvals::SecretAndHost> pairs;  ///< what a person could allow for good
};

/// An error says why the call cannot be judged.
Result<Ruling> rule_on(Event& event);

}  // namespace aftertrace::hook

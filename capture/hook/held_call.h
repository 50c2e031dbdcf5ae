#pragma once

#include <string>
#include <vector>

#include "approvals/approvals.h"
#include "hook/event.h"
#include "rules/rule_set.h"

namespace aftertrace::hook {

/// What may be stored and shown of a call that was recorded, and that these findings stop. It has no times yet.
approvals::HeldCall describe_call(Event& event, const std::vector<rules::Finding>& findings,
                                  const std::vector<approvals::SecretAndHost>& pairs);

}  // namespace aftertrace::hook

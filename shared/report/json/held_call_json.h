#pragma once

#include "approvals/approvals.h"
#include "json/value.h"

namespace aftertrace::report {

json::Value held_call_json(const approvals::HeldCall& held);

}  // namespace aftertrace::report

#pragma once

#include <string>

#include "approvals/approvals.h"
#include "report/text/terminal.h"

// How held calls are shown, in the terminal and the viewer.
namespace aftertrace::report {

/// Every argument of the call, uncut and terminal-safe, one "name: value" after another.
std::string held_input_text(const approvals::HeldCall& held);
std::string held_call_text(const approvals::HeldCall& held, const Terminal& terminal);

}  // namespace aftertrace::report

#pragma once

#include <string>

#include "queries/gate.h"
#include "report/text/terminal.h"

namespace aftertrace::report {

/// One check in words, with its arithmetic and its limit.
std::string gate_text(const analysis::GateCheck& check, const analysis::Summary& summary, analysis::Billing billing);

/// For a breach: how to change the limit, or close the finding.
std::string remedy_text(const analysis::GateCheck& check, const analysis::Summary& summary);

/// "2 of 5 sessions breached the gate"
std::string verdict_text(const queries::GateResult& result);

/// A block for each session.
std::string gate_sessions_text(const queries::GateResult& result, const Terminal& terminal);

}  // namespace aftertrace::report

#pragma once

#include "analysis/analyzed_session.h"
#include "library/bodies.h"

namespace aftertrace::library {

/// For a call whose command may run tests.
analysis::TestVerdict test_verdict_of(const session::Call& call, const Bodies& bodies);

/// Reads the session's last test run into `last_test`. If it failed and the agent then said that the tests pass, adds
/// the finding claimed-success.
void judge_last_test(analysis::AnalyzedSession& analyzed, const Bodies& bodies, const rules::RuleSet& rules);

}  // namespace aftertrace::library

#pragma once

#include <string>

#include "queries/review.h"
#include "report/text/session_text.h"

namespace aftertrace::report {

struct ReviewVerdict {
    std::string text;  ///< one sentence, led by what is worst
    Tone tone = Tone::Plain;
};

/// Needs only the summary, the last test run, the findings and the secrets. It is never Good beside an open finding.
ReviewVerdict review_verdict(const queries::Review& review);

/// "failed, and files changed after it"
std::string last_test_text(const queries::LastTest& test);

/// "+12 -3, not committed"
std::string changed_file_text(const queries::ChangedFile& file);

/// "1a2b3c4 Fix the cart (not pushed)"
std::string commit_text(const queries::MadeCommit& commit);

std::string review_text(const queries::Review& review, const TextStyle& style);

}  // namespace aftertrace::report

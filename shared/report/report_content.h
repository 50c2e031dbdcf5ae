#pragma once

#include <string>
#include <vector>

#include "analysis/destinations.h"
#include "analysis/findings.h"
#include "analysis/secret_flows.h"
#include "analysis/touches.h"
#include "queries/review.h"
#include "queries/story.h"

namespace aftertrace::report {

/// What both forms of a session's report are made from.
struct ReportContent {
    const analysis::AnalyzedSession& analyzed;
    const library::Bodies& bodies;
    queries::Story story;
    queries::Review review;
    analysis::FileHistory files;
    std::vector<analysis::FindingRow> findings;
    std::vector<analysis::SecretFlow> secrets;
    std::vector<analysis::Destination> destinations;
};

std::string markdown_review(const queries::Review& review);
std::string markdown_report(const ReportContent& content);
std::string json_report(const ReportContent& content);

}  // namespace aftertrace::report

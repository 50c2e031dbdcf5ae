#pragma once

#include <string>

#include "analysis/findings.h"
#include "report/text/terminal.h"

namespace aftertrace::report {

/// "API_TOKEN to api.example"
std::string finding_detail(const rules::Finding& finding);

/// "Recursive delete: /srv/backups"
std::string finding_text(const rules::Finding& finding);

/// "critical secret-sent ×3 (denied)". The outcome is given only if all of the group share it.
std::string group_headline(const analysis::FindingGroup& group);

Tone tone_of(rules::Severity severity);

}  // namespace aftertrace::report

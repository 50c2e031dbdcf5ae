#pragma once

#include <cstdint>
#include <string>

#include "library/snapshot.h"

namespace aftertrace::report {

enum class ReportFormat : std::uint8_t { Markdown, Json };
constexpr auto enum_names(ReportFormat) {
    return names("md", "json");
}

/// One session, whole, for someone who has no access to the store.
Result<std::string> session_report(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed,
                                   ReportFormat format);

}  // namespace aftertrace::report

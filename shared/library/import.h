#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/parallel.h"
#include "base/result.h"

namespace aftertrace::library {

struct ImportReport {
    std::uint64_t sessions_found = 0;
    std::uint64_t sessions_changed = 0;
    std::uint64_t sessions_pruned = 0;  ///< left out, because they were pruned from the store
    std::uint64_t records = 0;
    std::uint64_t bad_lines = 0;
    bool cancelled = false;
    std::vector<std::string> problems;
};

/// Brings in Claude Code transcripts and llmsnitch stores. With no paths it looks where those two keep them.
Result<ImportReport> import_history(const Locations& locations, const std::vector<std::string>& paths,
                                    const Progress& progress = {});

}  // namespace aftertrace::library

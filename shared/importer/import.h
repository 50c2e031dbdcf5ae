#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/parallel.h"
#include "base/result.h"

namespace aftertrace::clients {
class Client;
}

namespace aftertrace::importer {

struct ImportReport {
    std::uint64_t sessions_found = 0;
    std::uint64_t sessions_changed = 0;
    std::uint64_t sessions_pruned = 0;  ///< left out, because they were pruned from the store
    std::uint64_t records = 0;
    std::uint64_t bad_lines = 0;
    bool cancelled = false;
    std::vector<std::string> problems;
};

/// Where the clients and llmsnitch keep their history.
std::vector<std::string> usual_places(const Locations& locations, const clients::Client* only = nullptr);

/// Brings in transcripts and llmsnitch stores, from the usual places if there are no paths. `only` is null for all
/// clients.
Result<ImportReport> import_history(const Locations& locations, const std::vector<std::string>& paths,
                                    const Progress& progress = {}, const clients::Client* only = nullptr);

}  // namespace aftertrace::importer

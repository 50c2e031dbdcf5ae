#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "library/catalog_entry.h"
#include "store/store.h"

// One session writes a whole file over another's recent change, without having read it. The catalog has just enough to
// name suspects, and only those sessions are read.
namespace aftertrace::library {

FileTrail trail_of(const analysis::AnalyzedSession& analyzed);

/// Null for a session that cannot be read.
using SessionSource = std::function<analysis::AnalyzedPtr(const std::string& id)>;

/// Looks again at the sessions that were active from `since` on. Returns those whose clobbers changed.
std::vector<std::string> update_clobbers(std::span<CatalogEntry> entries, Millis since, const store::Store& store,
                                         const SessionSource& load);

/// Adds the finding clobbered-edit for each.
void add_clobbers(analysis::AnalyzedSession& analyzed, std::span<const Clobber> clobbers, const rules::RuleSet& rules);

}  // namespace aftertrace::library

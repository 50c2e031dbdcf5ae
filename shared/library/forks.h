#pragma once

#include <string>
#include <vector>

#include "library/catalog_entry.h"

// A fork begins with a copy of its parent's history, which must not be counted twice. New transcripts mark the copies.
// For older ones, a response belongs to the earliest session that has it.
namespace aftertrace::library {

Lineage lineage_of(const session::Session& session);

/// For each entry, the sessions that it copied from, earliest first.
std::vector<std::vector<std::string>> find_ancestors(const std::vector<CatalogEntry>& entries);

/// Marks the responses that the ancestors have too, and unmarks those of a parent that is gone. Give it the ancestors
/// earliest first, then call finish.
void inherit(session::Session& fork, const std::vector<analysis::AnalyzedPtr>& ancestors);

}  // namespace aftertrace::library

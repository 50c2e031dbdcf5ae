#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/transcript_reader.h"
#include "library/cache.h"
#include "library/library.h"

namespace aftertrace::library {

/// What loading any session needs.
struct LoadContext {
    const Locations& locations;
    const store::Store& store;
    const rules::RuleSet& rules;
    const config::Node& config;
    Cache cache;

    Sources sources_of(const std::string& session, const std::string& transcript) const;
};

/// Brings one session up to date: its cache, then the rest of its log, then its transcript's newer lines.
class SessionLoader {
public:
    SessionLoader(const LoadContext& context, std::string session) : context_(&context), id_(std::move(session)) {}

    /// `known` is the catalog's entry, if there is one. The review is the same pointer until something changes.
    Result<analysis::AnalyzedPtr> update(const CatalogEntry* known, const Library::OnSnapshot& on_progress = {});

    /// These describe the last review.
    const Sources& sources() const { return sources_; }
    Lineage lineage() const;

private:
    Status read_log(const Library::OnSnapshot& on_progress);
    Status fold_with_progress(int log, const Library::OnSnapshot& on_progress, bool first_rows_only);
    void read_transcript();
    analysis::AnalyzedPtr present() const;

    const LoadContext* context_;
    std::string id_;
    std::optional<FoldedLog> folded_;
    std::optional<ingest::TranscriptReader> transcript_;
    Sources sources_;
    std::vector<std::string> ancestors_;
    analysis::AnalyzedPtr analyzed_;
};

}  // namespace aftertrace::library

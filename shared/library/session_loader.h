#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/transcript_reader.h"
#include "library/cache.h"
#include "library/snapshot.h"

namespace aftertrace::library {

/// What loading any session needs. Snapshots share it between threads.
struct LoadContext {
    LoadContext(store::Store opened, Locations where, rules::RuleSet rule_set, config::Node root, std::string cache_key)
        : store(std::move(opened)),
          locations(std::move(where)),
          rules(std::move(rule_set)),
          config(std::move(root)),
          cache(store, std::move(cache_key)) {}
    LoadContext(const LoadContext&) = delete;
    LoadContext& operator=(const LoadContext&) = delete;

    store::Store store;
    Locations locations;
    rules::RuleSet rules;
    config::Node config;
    Cache cache;

    Sources sources_of(const std::string& session, std::string_view client, const std::string& transcript) const;
};

/// Brings one session up to date: its cache, then the rest of its log, then its transcript's newer lines.
class SessionLoader {
public:
    SessionLoader(const LoadContext& context, std::string session) : context_(&context), id_(std::move(session)) {}

    /// It returns the same pointer until something changes.
    Result<analysis::AnalyzedPtr> update(const LoadHints& hints, const OnPartial& on_progress = {});

    /// These describe the last analysis.
    const Sources& sources() const { return sources_; }
    std::uint64_t generation() const { return folded_->generation; }
    Lineage lineage() const;

private:
    Status begin_log(int log, std::uint64_t generation, SecretMask& mask, const OnPartial& on_progress);
    Status read_log(std::uint64_t generation, SecretMask& mask, const OnPartial& on_progress);
    /// For a log that tells its home or its project only after calls that were judged without them.
    Status fold_again_if_moved(int log, std::uint64_t generation, SecretMask& mask, const OnPartial& on_progress);
    Status fold_with_progress(int log, SecretMask& mask, const OnPartial& on_progress, bool first_rows_only);
    Sources present_sources() const;
    void read_transcript();
    analysis::AnalyzedPtr present() const;

    const LoadContext* context_;
    std::string id_;
    std::optional<FoldedLog> folded_;
    std::optional<std::uint64_t> cached_offset_;  ///< how much of the log the cache has, until all of it has been read
    std::optional<ingest::TranscriptReader> transcript_;
    Sources sources_;
    LoadHints hints_;
    analysis::AnalyzedPtr analyzed_;
};

}  // namespace aftertrace::library

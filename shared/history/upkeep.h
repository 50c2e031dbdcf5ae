#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "history/blobs.h"

// Looking after what history keeps.
namespace aftertrace::history {

/// Sorted.
Result<std::vector<std::string>> blob_names(const store::Store& store);

/// The names of the blobs that the body of a `changes` record refers to.
std::vector<std::string> blobs_of(const json::Value& body);

/// Redacts a blob again, with what the redactor knows now. Its name stays, so no record changes. Returns whether it
/// held a secret. One that is gone or damaged held none.
Result<bool> scrub_blob(const store::Store& store, redact::Redactor& redactor, const std::string& name);

/// Deletes the blobs that no remaining session refers to. Call it once, after deleting sessions.
Status prune_blobs(const store::Store& store);

/// Past max_store_mb, deletes the blobs that were used longest ago.
Status keep_under_cap(const Blobs& blobs, const Settings& settings);

struct Usage {
    std::uint64_t blobs = 0;
    std::uint64_t bytes = 0;
};
Usage usage_of(const store::Store& store);

/// What the last look at a project left out. Paths start from its root.
struct LeftOut {
    std::vector<std::string> folders;
    std::map<Keeping, std::vector<std::string>> files;
};
LeftOut left_out_of(const store::Store& store, const std::string& root);

}  // namespace aftertrace::history

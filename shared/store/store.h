#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/directory.h"
#include "crypto/hash.h"

namespace aftertrace::store {

inline constexpr const char* kSessionsFolder = "sessions";
inline constexpr const char* kLogFile = "events.ndjson";
/// Holds one file for each session, and the catalog, whose name no session can have.
inline constexpr const char* kCacheFolder = "cache";
inline constexpr const char* kCatalogFile = "@catalog";
/// Holds the calls that wait for a person, in dev mode.
inline constexpr const char* kHeldFolder = "held";

/// The store's folder. Safe to share between threads.
class Store {
public:
    /// With IfMissing::Fail, a store that is not there is an error whose code is ENOENT.
    static Result<Store> open(const std::string& path, IfMissing if_missing);

    const Directory& root() const { return root_; }

    /// Root may read another user's store, but must not leave files in it that its owner cannot open.
    Status require_ownership() const;

    /// The key behind fingerprints. It never leaves the store.
    Result<crypto::Key> fingerprint_key(IfMissing if_missing) const;

    Result<std::vector<std::string>> session_ids() const;
    Result<Directory> session_folder(const std::string& id, IfMissing if_missing) const;
    /// For reading.
    Result<Fd> open_log(const std::string& id) const;
    FileStamp log_stamp(const std::string& id) const;

    /// Waits until a session's records, or all of the store's, are on the disk.
    void sync(const std::string& id) const;
    void sync_everything() const;

    /// Deletes a session and its caches.
    Status remove_session(const std::string& id) const;
    /// Deletes every cache that could quote the session.
    Status forget_cached(const std::string& id) const;

    /// Remembers that what the session did up to a moment must not be copied from its transcript again.
    Status mark_pruned(const std::string& id, Millis until) const;
    /// 0 if it never was.
    Millis pruned_until(const std::string& id) const;
    bool was_pruned(const std::string& id) const { return pruned_until(id) != 0; }

private:
    explicit Store(Directory root) : root_(std::move(root)) {}

    Directory root_;
};

/// Whether an id can be a folder's name as it is.
bool is_plain_session_id(std::string_view id);

}  // namespace aftertrace::store

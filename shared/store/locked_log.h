#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "store/store.h"

// A scrub replaces a log and a prune removes its folder, so whoever gets a lock must check that it is still the
// session's. Take the session's lock before the log's.
namespace aftertrace::store {

/// A session's log, open for reading and appending, to which nobody else can append meanwhile.
class LockedLog {
public:
    static Result<LockedLog> open(const Store& store, const std::string& session, IfMissing if_missing, Millis timeout);

    int descriptor() const { return file_.get(); }

private:
    LockedLog(Fd file, FileLock lock) : file_(std::move(file)), lock_(std::move(lock)) {}

    Fd file_;
    FileLock lock_;
};

/// A session that nobody else can sign, scrub, restore or prune meanwhile. Appends go on.
class LockedSession {
public:
    static Result<LockedSession> open(const Store& store, const std::string& session, IfMissing if_missing,
                                      Millis timeout);

    const Directory& folder() const { return folder_; }

    struct Change {
        std::uint64_t offset = 0;
        std::uint64_t length = 0;
        std::string text;
    };

    /// Replaces stretches of the log, which must be in order. It is atomic and synced, and keeps whatever is appended
    /// meanwhile. Writers wait only while those last records are copied.
    Status rewrite_log(std::span<const Change> changes) const;

private:
    LockedSession(const Store& store, std::string session, Directory folder, FileLock lock)
        : store_(&store), session_(std::move(session)), folder_(std::move(folder)), lock_(std::move(lock)) {}

    Status write_changed_log(int copy, std::span<const Change> changes) const;

    const Store* store_;
    std::string session_;
    Directory folder_;
    FileLock lock_;
};

/// In a session's folder: a new log that is not whole yet. Without the session's lock, it was left by a crash.
inline constexpr const char* kNextLogFile = "next-log.tmp";

}  // namespace aftertrace::store

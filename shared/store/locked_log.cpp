#include "store/locked_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace aftertrace::store {
namespace {

constexpr int kLockAttempts = 16;

Failure keeps_changing(const std::string& session) {
    return fail("cannot lock session {}: it keeps being replaced", session);
}

Status copy_stretch(int from, std::uint64_t begin, std::uint64_t end, int to) {
    constexpr std::uint64_t kChunk = 256 * 1024;
    while (begin < end) {
        ASSIGN_OR_RETURN(const std::string bytes, read_at(from, begin, std::min(kChunk, end - begin)));
        if (bytes.empty()) {
            return fail("the log shrank while it was being copied");
        }
        RETURN_IF_ERROR(write_all(to, bytes));
        begin += bytes.size();
    }
    return {};
}

Status sync_next_log(int file) {
    if (fdatasync(file) != 0) {
        return fail_errno("write", kNextLogFile);
    }
    return {};
}

}  // namespace

Result<LockedLog> LockedLog::open(const Store& store, const std::string& session, IfMissing if_missing,
                                  Millis timeout) {
    const bool create = if_missing == IfMissing::Create;
    for (int attempt = 0; attempt < kLockAttempts; ++attempt) {
        ASSIGN_OR_RETURN(const Directory folder, store.session_folder(session, if_missing));
        auto file = folder.open_file(kLogFile, O_RDWR | O_APPEND | (create ? O_CREAT : 0));
        if (!file && file.error().code == ENOENT && create) {
            continue;
        }
        RETURN_IF_ERROR(file);
        ASSIGN_OR_RETURN(FileLock lock, FileLock::acquire(file->get(), timeout));
        if (stamp_of(file->get()).inode == store.log_stamp(session).inode) {
            return LockedLog(*std::move(file), std::move(lock));
        }
    }
    return keeps_changing(session);
}

Result<LockedSession> LockedSession::open(const Store& store, const std::string& session, IfMissing if_missing,
                                          Millis timeout) {
    const std::string path = fmt::format("{}/{}", kSessionsFolder, session);
    for (int attempt = 0; attempt < kLockAttempts; ++attempt) {
        ASSIGN_OR_RETURN(Directory folder, store.session_folder(session, if_missing));
        ASSIGN_OR_RETURN(FileLock lock, FileLock::acquire(folder.descriptor(), timeout));
        if (stamp_of(folder.descriptor()).inode == store.root().stamp(path).inode) {
            return LockedSession(store, session, std::move(folder), std::move(lock));
        }
    }
    return keeps_changing(session);
}

Status LockedSession::write_changed_log(int copy, std::span<const Change> changes) const {
    constexpr Millis kTimeout = 3 * kSecond;
    ASSIGN_OR_RETURN(const Fd log, folder_.open_file(kLogFile, O_RDONLY));
    // Under the lock, because an append that fails is cut off again.
    ASSIGN_OR_RETURN(const std::uint64_t settled,
                     FileLock::acquire(log.get(), kTimeout).map([&](const auto&) { return stamp_of(log.get()).size; }));
    std::uint64_t copied = 0;
    for (const Change& change : changes) {
        RETURN_IF_ERROR(copy_stretch(log.get(), copied, change.offset, copy));
        RETURN_IF_ERROR(write_all(copy, change.text));
        copied = change.offset + change.length;
    }
    RETURN_IF_ERROR(copy_stretch(log.get(), copied, settled, copy));
    RETURN_IF_ERROR(sync_next_log(copy));

    ASSIGN_OR_RETURN(const FileLock no_appends, FileLock::acquire(log.get(), kTimeout));
    RETURN_IF_ERROR(copy_stretch(log.get(), settled, stamp_of(log.get()).size, copy));
    if (renameat(folder_.descriptor(), kNextLogFile, folder_.descriptor(), kLogFile) != 0) {
        return fail_errno("replace", folder_.path_of(kLogFile));
    }
    return {};
}

Status LockedSession::rewrite_log(std::span<const Change> changes) const {
    ASSIGN_OR_RETURN(const Fd copy, folder_.open_file(kNextLogFile, O_WRONLY | O_CREAT | O_TRUNC));
    if (Status written = write_changed_log(copy.get(), changes); !written) {
        (void)folder_.remove(kNextLogFile);
        return written;
    }
    // The last records are not signed yet, and cannot be until this lock goes.
    store_->sync(session_);
    return {};
}

}  // namespace aftertrace::store

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "store/losses.h"
#include "store/store.h"

namespace aftertrace::store {
namespace {

/// Holds an empty file for each pruned session, which needs no disk block. Its date is how far the prune reaches.
constexpr const char* kPrunedIds = "pruned";
/// No session has this name. It is always the same, so what an interrupted prune left is found without a listing.
constexpr const char* kLeaving = ".pruned";

Status remove_leaving(const Directory& sessions) {
    // A hook that had the folder open can add a file once more.
    return sessions.remove(kLeaving) ? Status() : sessions.remove(kLeaving);
}

}  // namespace

Status Store::mark_pruned(const std::string& id, Millis until) const {
    ASSIGN_OR_RETURN(const Directory pruned, root_.child(kPrunedIds, IfMissing::Create));
    ASSIGN_OR_RETURN(const Fd mark, pruned.open_file(id, O_WRONLY | O_CREAT));
    const timespec moment{until / kSecond, until % kSecond * 1'000'000};
    if (futimens(mark.get(), std::array{moment, moment}.data()) != 0) {
        return fail_errno("write", pruned.path_of(id));
    }
    return {};
}

Millis Store::pruned_until(const std::string& id) const {
    struct stat status {};
    if (fstatat(root_.descriptor(), fmt::format("{}/{}", kPrunedIds, id).c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return 0;
    }
    return std::max<Millis>(status.st_mtim.tv_sec * kSecond + status.st_mtim.tv_nsec / 1'000'000, 1);
}

Status Store::remove_session(const std::string& id) const {
    RETURN_IF_ERROR(session_folder(id, IfMissing::Fail));
    ASSIGN_OR_RETURN(const Directory sessions, root_.child(kSessionsFolder, IfMissing::Fail));
    RETURN_IF_ERROR(forget_cached(id));
    clear_losses(root_.path(), id);
    RETURN_IF_ERROR(remove_leaving(sessions));
    // In one step, so that a hook finds either all of the session or none of it.
    if (renameat(sessions.descriptor(), id.c_str(), sessions.descriptor(), kLeaving) != 0) {
        return sessions.remove(id);  // even a new name can need a free block
    }
    return remove_leaving(sessions);
}

Status Store::forget_cached(const std::string& id) const {
    const auto cache = root_.child(kCacheFolder, IfMissing::Fail);
    if (!cache) {
        return {};
    }
    ASSIGN_OR_RETURN(const auto entries, cache->list());
    for (const std::string& name : entries) {
        // A reader that was killed leaves a hidden file, which could be any session's.
        if (name == id || name == kCatalogFile || name.starts_with('.')) {
            RETURN_IF_ERROR(cache->remove(name));
        }
    }
    return {};
}

}  // namespace aftertrace::store

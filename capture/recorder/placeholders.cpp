#include "recorder/placeholders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/path.h"
#include "recorder/tracee.h"

namespace aftertrace::recorder {
namespace {

// Removing a placeholder lifts every run's mount from it, so each run holds a shared lock on what it covers.
Fd share(const std::string& path) {
    struct stat status {};
    const bool could_be_placeholder = stat(path.c_str(), &status) == 0 &&
                                      (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && status.st_size == 0));
    Fd file(could_be_placeholder ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1);
    flock(file.get(), LOCK_SH | LOCK_NB);
    return file;
}

// An owner can change a folder's mode, and then make the path after all.
bool is_out_of_reach(std::string path, int error) {
    struct stat status {};
    while (stat(path.c_str(), &status) != 0 && path != "/") {
        path = std::string(parent_of(path));
    }
    return error == EROFS || ((error == EACCES || error == EPERM) && status.st_uid != geteuid());
}

}  // namespace

Status Placeholders::hold(std::vector<GuardedPath>& paths) {
    for (GuardedPath& guard : paths) {
        const ResolvedPath found = Tracee{getpid(), getpid()}.resolve(AT_FDCWD, guard.written, Follow::Yes);
        if (found.exists) {
            held_.push_back({found.path, share(found.path)});
        } else if (!make(found.path, guard.folder)) {
            const int error = errno;
            if (is_out_of_reach(found.path, error)) {
                continue;
            }
            errno = error;
            return fail_errno("enforce the policy on", guard.written);
        }
        guard.resolved = found.path;
    }
    return {};
}

bool Placeholders::make(const std::string& path, bool folder) {
    const std::string parent(parent_of(path));
    if (access(parent.c_str(), F_OK) != 0 && (errno != ENOENT || parent == path || !make(parent, true))) {
        return false;
    }
    if ((folder ? mkdir(path.c_str(), 0700) : mknod(path.c_str(), S_IFREG | 0600, 0)) != 0) {
        return false;
    }
    held_.push_back({path, share(path), true});
    return true;
}

void Placeholders::remove() {
    for (; !held_.empty(); held_.pop_back()) {
        const Held& held = held_.back();
        const FileStamp stamp = stamp_of(held.lock.get());
        if (held.made && stamp.inode == stamp_of(held.path).inode && flock(held.lock.get(), LOCK_EX | LOCK_NB) == 0 &&
            rmdir(held.path.c_str()) != 0 && errno == ENOTDIR && stamp.size == 0) {
            unlink(held.path.c_str());
        }
        flock(held.lock.get(), LOCK_UN);
    }
}

}  // namespace aftertrace::recorder

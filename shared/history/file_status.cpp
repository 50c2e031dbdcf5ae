#include "history/file_status.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <ctime>

#include "base/file.h"
#include "base/path.h"
#include "base/real_path.h"

namespace aftertrace::history {
namespace {

std::int64_t nanoseconds(const timespec& time) {
    // Unsigned, because a file's time can be set to anything.
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * kNanosPerSecond +
                                     static_cast<std::uint64_t>(time.tv_nsec));
}

}  // namespace

std::uint64_t FileStatus::stamp() const {
    std::uint64_t mixed = mode;
    for (const std::uint64_t part :
         {inode, size, static_cast<std::uint64_t>(modified_ns), static_cast<std::uint64_t>(changed_ns)}) {
        mixed = (mixed ^ part) * 0x9e3779b97f4a7c15U;
        mixed ^= mixed >> 32U;
    }
    return mixed;
}

bool FileStatus::is_fresh_at(std::int64_t moment_ns) const {
    // The kernel's file clock moves once a tick, and some file systems count in steps of two seconds.
    const std::int64_t step = changed_ns % kNanosPerSecond == 0 ? 2 * kNanosPerSecond : 20 * kNanosPerMilli;
    return changed_ns >= moment_ns - step;
}

std::int64_t clock_ns() {
    timespec time{};
    clock_gettime(CLOCK_REALTIME, &time);
    return nanoseconds(time);
}

FileStatus status_at(int folder, const char* name) {
    struct stat status {};
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return {.failed = errno != ENOENT && errno != ENOTDIR};
    }
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) && !S_ISLNK(status.st_mode)) {
        return {.inode = status.st_ino};
    }
    return {status.st_ino, static_cast<std::uint64_t>(status.st_size), nanoseconds(status.st_mtim),
            nanoseconds(status.st_ctim), status.st_mode};
}

FileStatus status_of(const std::string& path) {
    return status_at(AT_FDCWD, path.c_str());
}

Result<std::string> content_at(int folder, const std::string& name, std::uint32_t mode, std::uint64_t max_bytes) {
    if (S_ISLNK(mode)) {
        std::string target(PATH_MAX, '\0');
        const ssize_t length = readlinkat(folder, name.c_str(), target.data(), target.size());
        if (length < 0) {
            return fail_errno("read", name);
        }
        return target.substr(0, static_cast<std::size_t>(length));
    }
    const Fd file(openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0) {
        return fail_errno("read", name);
    }
    if (!S_ISREG(status.st_mode) || static_cast<std::uint64_t>(status.st_size) > max_bytes) {
        errno = S_ISREG(status.st_mode) ? EFBIG : EINVAL;
        return fail_errno("read", name);
    }
    return read_at(file.get(), 0, static_cast<std::size_t>(status.st_size));
}

std::string with_real_folders(const std::string& path) {
    const std::string folder(parent_of(path));
    if (folder.size() <= 1 || folder == path) {
        return path;
    }
    const std::string real = real_path(folder);
    return join_path(real.empty() ? with_real_folders(folder) : real, file_name_of(path));
}

std::string join_path(std::string_view folder, std::string_view name) {
    std::string path(folder);
    if (!folder.empty() && !name.empty() && folder != "/") {
        path += '/';
    }
    return path.append(name);
}

}  // namespace aftertrace::history

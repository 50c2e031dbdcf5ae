#include "base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "base/path.h"

namespace aftertrace {
namespace {

FileStamp stamp_from(int failed, const struct stat& status) {
    if (failed != 0) {
        return {};
    }
    return {status.st_ino, static_cast<std::uint64_t>(status.st_size),
            status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

/// Follows symlinks, even to a target that does not exist yet.
std::string final_target(std::string path) {
    constexpr int kMaxLinks = 40;
    std::string target(4096, '\0');
    for (int hop = 0; hop < kMaxLinks; ++hop) {
        const ssize_t length = readlink(path.c_str(), target.data(), target.size());
        if (length <= 0) {
            break;
        }
        const std::string_view link(target.data(), static_cast<std::size_t>(length));
        path = link.starts_with('/') ? std::string(link) : fmt::format("{}/{}", parent_of(path), link);
    }
    return path;
}

}  // namespace

Fd::~Fd() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
}

FileStamp stamp_of(int descriptor) {
    struct stat status {};
    return stamp_from(fstat(descriptor, &status), status);
}

FileStamp stamp_of(const std::string& path) {
    struct stat status {};
    return stamp_from(stat(path.c_str(), &status), status);
}

FileStamp stamp_at(int directory, const std::string& name) {
    struct stat status {};
    return stamp_from(fstatat(directory, name.c_str(), &status, AT_SYMLINK_NOFOLLOW), status);
}

Result<FileLock> FileLock::acquire(int descriptor, Millis timeout) {
    constexpr long kMaxPauseNs = 2'000'000;
    const Millis deadline = steady_now() + timeout;
    timespec pause{0, 50'000};
    while (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        if ((errno != EWOULDBLOCK && errno != EINTR) || steady_now() >= deadline) {
            return fail_errno("lock", "the file");
        }
        nanosleep(&pause, nullptr);
        pause.tv_nsec = std::min(pause.tv_nsec * 2, kMaxPauseNs);
    }
    return FileLock(descriptor);
}

FileLock::~FileLock() {
    if (descriptor_ >= 0) {
        flock(descriptor_, LOCK_UN);
    }
}

Result<Fd> open_regular_file(const std::string& path) {
    Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0) {
        return fail_errno("read", path);
    }
    if (!S_ISREG(status.st_mode)) {
        return fail("cannot read {}: not a regular file", path);
    }
    return file;
}

Result<std::string> read_all(int descriptor) {
    std::string bytes(std::max<std::size_t>(stamp_of(descriptor).size + 1, 512), '\0');
    std::size_t done = 0;
    while (true) {
        const ssize_t count = read(descriptor, bytes.data() + done, bytes.size() - done);
        if (count == 0) {
            bytes.resize(done);
            return bytes;
        }
        if (count < 0 && errno != EINTR) {
            return fail_errno("read", "the file");
        }
        done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        if (done == bytes.size()) {
            bytes.resize(done * 2);
        }
    }
}

Result<std::size_t> read_into(int descriptor, std::uint64_t offset, char* buffer, std::size_t length) {
    std::size_t done = 0;
    while (done < length) {
        const ssize_t count = pread(descriptor, buffer + done, length - done, static_cast<off_t>(offset + done));
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return fail_errno("read", "the file");
        }
        done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
    return done;
}

Result<std::string> read_at(int descriptor, std::uint64_t offset, std::size_t length) {
    std::string bytes(length, '\0');
    ASSIGN_OR_RETURN(const std::size_t count, read_into(descriptor, offset, bytes.data(), length));
    bytes.resize(count);
    return bytes;
}

Status write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            return fail_errno("write", "the file");
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    return {};
}

Result<std::string> read_file(const std::string& path) {
    ASSIGN_OR_RETURN(const Fd file, open_regular_file(path));
    return read_all(file.get());
}

Result<std::string> read_if_present(const std::string& path) {
    auto text = read_file(path);
    return !text && (text.error().code == ENOENT || text.error().code == ENOTDIR) ? std::string() : text;
}

std::string read_start(const std::string& path, std::uint64_t max_bytes) {
    const Result<Fd> file = open_regular_file(path);
    return file ? read_at(file->get(), 0, std::min(stamp_of(file->get()).size, max_bytes)).value_or("") : "";
}

Status replace_file(const std::string& path, std::string_view content) {
    const std::string target = final_target(path);
    struct stat before {};
    const bool existed = stat(target.c_str(), &before) == 0;
    if (existed && !S_ISREG(before.st_mode)) {
        return fail("cannot write {}: not a regular file", path);
    }
    std::string temporary = target + ".XXXXXX";
    const Fd file(mkstemp(temporary.data()));
    if (!file) {
        return fail_errno("write", path);
    }
    if (fchmod(file.get(), existed ? before.st_mode & 07777U : 0600U) != 0 || !write_all(file.get(), content) ||
        fsync(file.get()) != 0 || rename(temporary.c_str(), target.c_str()) != 0) {
        Failure failure = fail_errno("write", path);
        unlink(temporary.c_str());
        return failure;
    }
    return {};
}

}  // namespace aftertrace

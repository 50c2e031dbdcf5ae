#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/clock.h"
#include "base/result.h"

namespace aftertrace {

/// An owned file descriptor.
class Fd {
public:
    Fd() = default;
    explicit Fd(int descriptor) : descriptor_(descriptor) {}
    Fd(Fd&& other) noexcept : descriptor_(other.release()) {}
    Fd& operator=(Fd&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~Fd();

    int get() const { return descriptor_; }
    int release() { return std::exchange(descriptor_, -1); }
    explicit operator bool() const { return descriptor_ >= 0; }

private:
    int descriptor_ = -1;
};

/// Enough of a file's status to tell whether it changed. All zero for a file that is not there.
struct FileStamp {
    std::uint64_t inode = 0;
    std::uint64_t size = 0;
    std::int64_t changed_ns = 0;

    bool exists() const { return inode != 0; }
    bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(int descriptor);
FileStamp stamp_of(const std::string& path);
/// Does not follow a final symlink.
FileStamp stamp_at(int directory, const std::string& name);

/// Holds an flock, which the kernel drops if the process dies.
class FileLock {
public:
    /// Gives up after `timeout`, so that a stopped process cannot hang the others.
    static Result<FileLock> acquire(int descriptor, Millis timeout);

    FileLock(FileLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    FileLock& operator=(FileLock&&) = delete;
    ~FileLock();

private:
    explicit FileLock(int descriptor) : descriptor_(descriptor) {}
    int descriptor_;
};

/// Opens a regular file for reading. Anything else, such as a FIFO that would block, is an error.
Result<Fd> open_regular_file(const std::string& path);

Result<std::string> read_all(int descriptor);
/// These give fewer than `length` bytes only at the end of the file.
Result<std::size_t> read_into(int descriptor, std::uint64_t offset, char* buffer, std::size_t length);
Result<std::string> read_at(int descriptor, std::uint64_t offset, std::size_t length);
Status write_all(int descriptor, std::string_view bytes);

/// A missing file is an error whose code is ENOENT.
Result<std::string> read_file(const std::string& path);
/// A missing file reads as empty.
Result<std::string> read_if_present(const std::string& path);

/// At most `max_bytes` from the start of a file; empty if it cannot be read.
std::string read_start(const std::string& path, std::uint64_t max_bytes);

/// Atomic and synced. Writes through a symlink, and keeps an existing file's mode; a new file gets 0600.
Status replace_file(const std::string& path, std::string_view content);

}  // namespace aftertrace

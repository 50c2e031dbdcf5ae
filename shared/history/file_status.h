#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

// Looking at the project's files, which may be anything and change at any moment. No final symlink is followed.
namespace aftertrace::history {

inline constexpr std::int64_t kNanosPerMilli = 1'000'000;
inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;

struct FileStatus {
    std::uint64_t inode = 0;
    std::uint64_t size = 0;
    std::int64_t modified_ns = 0;
    std::int64_t changed_ns = 0;
    std::uint32_t mode = 0;  ///< 0 for nothing, and for a device, socket or FIFO
    bool failed = false;     ///< whether anything is there cannot be told

    /// Differs once the file has changed, unless it is too fresh.
    std::uint64_t stamp() const;
    /// Whether its time is so near `moment_ns`, or later, that another change could leave it the same.
    bool is_fresh_at(std::int64_t moment_ns) const;
};

/// By the clock that file times come from.
std::int64_t clock_ns();

FileStatus status_at(int folder, const char* name);
FileStatus status_of(const std::string& path);

/// A file's bytes or a symlink's target. More than `max_bytes` is an error whose code is EFBIG.
Result<std::string> content_at(int folder, const std::string& name, std::uint32_t mode, std::uint64_t max_bytes);

/// With the symlinks among its folders resolved, as far as those exist.
std::string with_real_folders(const std::string& path);

std::string join_path(std::string_view folder, std::string_view name);

inline bool is_binary(std::string_view bytes) {
    return bytes.find('\0') != std::string_view::npos;
}

}  // namespace aftertrace::history

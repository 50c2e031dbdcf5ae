#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"

namespace aftertrace::recorder {

enum class Follow : bool { No, Yes };

struct ResolvedPath {
    std::string path;   ///< absolute, with symlinks resolved as far as it exists
    std::string asked;  ///< absolute, with symlinks left as they are
    bool exists = false;
};

struct TraceeStatus {
    pid_t process = 0;
    pid_t parent = 0;
    pid_t tracer = 0;
    bool filtered = false;  ///< by seccomp
};

/// Looks into a stopped thread. Answers are empty when it is gone or has made itself non-dumpable.
struct Tracee {
    pid_t thread = 0;
    pid_t process = 0;

    bool read_bytes(std::uint64_t address, void* into, std::size_t length) const;

    template <class T>
    std::optional<T> read(std::uint64_t address) const {
        T value{};
        return read_bytes(address, &value, sizeof value) ? std::optional(value) : std::nullopt;
    }

    /// Nothing for one longer than any path.
    std::optional<std::string> read_text(std::uint64_t address) const;

    /// /proc/<thread>/<name>
    std::string entry(std::string_view name) const;

    /// Of an open file, or of the working directory for AT_FDCWD.
    std::string path_of(int descriptor) const;

    /// Walks `name` as the kernel would for this thread, in its own root and mounts.
    ResolvedPath resolve(int folder, std::string_view name, Follow last) const;

    std::string executable() const;
    std::vector<std::string> arguments() const;

    TraceeStatus status() const;

    /// A duplicate of one of its descriptors.
    Fd borrow(int descriptor) const;

    /// Whether the kernel refuses us its memory and descriptors.
    bool is_hidden() const;
};

}  // namespace aftertrace::recorder

#pragma once

#include <cstdint>
#include <string>

#include "base/file.h"
#include "base/result.h"

// Every call that only Linux has, outside the process recorder. A port writes this header's .cpp file again.
namespace aftertrace::platform {

/// The absolute path of the running program.
std::string executable_path();

struct Process {
    std::string name;
    std::int64_t parent = 0;
};

/// Empty for a process that is gone.
Process look_up_process(std::int64_t process);

/// As the kernel saw it when the connection was made.
struct Peer {
    std::uint32_t uid = 0;
    std::int64_t pid = 0;
};

Result<Peer> peer_of(int socket);

/// Waits until all that was written to the file system holding this file is on the disk.
void sync_file_system(int descriptor);

/// A file that has no name and is never on a disk, but for swap.
Result<Fd> memory_file();

/// For the calling thread, and those that it starts.
void lower_thread_priority();

/// Gives what has been freed back to the system.
void release_free_memory();

/// From now on a large block goes back to the system as soon as it is freed.
void release_large_blocks();

}  // namespace aftertrace::platform

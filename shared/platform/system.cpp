#include "platform/system.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/file.h"
#include "base/text.h"

namespace aftertrace::platform {

std::string executable_path() {
    std::array<char, 4096> path;
    const ssize_t length = readlink("/proc/self/exe", path.data(), path.size());
    return {path.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

/// The file reads "PID (NAME) STATE PARENT ...", and the name may hold any character.
Process look_up_process(std::int64_t process) {
    const std::string status = read_file(fmt::format("/proc/{}/stat", process)).value_or("");
    const std::size_t name_start = status.find('(') + 1;
    const std::size_t name_end = status.rfind(')');
    if (name_end == std::string::npos) {
        return {};
    }
    const auto fields = split(std::string_view(status).substr(name_end), ' ');
    return {status.substr(name_start, name_end - name_start),
            fields.size() > 2 ? parse_integer(fields[2]).value_or(0) : 0};
}

Result<Peer> peer_of(int socket) {
    ucred credentials{};
    socklen_t size = sizeof(credentials);
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &credentials, &size) != 0) {
        return fail_errno("identify", "the socket's other end");
    }
    return Peer{credentials.uid, credentials.pid};
}

void sync_file_system(int descriptor) {
    syncfs(descriptor);
}

Result<Fd> memory_file() {
    Fd file(memfd_create("aftertrace", MFD_CLOEXEC));
    if (!file) {
        return fail_errno("make", "a file in memory");
    }
    return file;
}

void lower_thread_priority() {
    constexpr int kNiceness = 5;
    [[maybe_unused]] const int niceness = nice(kNiceness);
}

void release_free_memory() {
    malloc_trim(0);
}

void release_large_blocks() {
    // Left alone, glibc raises this limit as it goes.
    constexpr int kMaxKeptBlock = 1 << 20;
    mallopt(M_MMAP_THRESHOLD, kMaxKeptBlock);
}

}  // namespace aftertrace::platform

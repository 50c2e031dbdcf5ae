#include "platform/birth_time.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace aftertrace::platform {

std::optional<Millis> birth_time(const std::string& path) {
    struct statx status {};
    if (statx(AT_FDCWD, path.c_str(), 0, STATX_BTIME, &status) != 0 || (status.stx_mask & STATX_BTIME) == 0) {
        return std::nullopt;
    }
    return status.stx_btime.tv_sec * kSecond + status.stx_btime.tv_nsec / 1'000'000;
}

}  // namespace aftertrace::platform

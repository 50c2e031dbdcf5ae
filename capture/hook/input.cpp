#include "hook/input.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace aftertrace::hook {

Input read_input(int descriptor) {
    constexpr std::size_t kUsualPayload = 32 * 1024;
    constexpr std::size_t kDrainRoom = 64 * 1024;
    std::size_t capacity = kUsualPayload;
    Input input{.buffer = std::make_unique_for_overwrite<char[]>(capacity)};
    std::size_t kept = 0;
    while (true) {
        if (kept == capacity) {
            // One step to the limit: pages that are never touched cost nothing.
            capacity = kLargestPayload + kDrainRoom;
            auto larger = std::make_unique_for_overwrite<char[]>(capacity);
            std::memcpy(larger.get(), input.buffer.get(), kept);
            input.buffer = std::move(larger);
        }
        const ssize_t count = read(descriptor, input.buffer.get() + kept, capacity - kept);
        if (count > 0) {
            input.size += static_cast<std::size_t>(count);
            kept = std::min<std::size_t>(input.size, kLargestPayload);
        } else if (count < 0 && errno == EAGAIN) {
            pollfd readable{.fd = descriptor, .events = POLLIN};
            poll(&readable, 1, -1);
        } else if (count == 0 || errno != EINTR) {
            input.text = {input.buffer.get(), kept};
            return input;
        }
    }
}

}  // namespace aftertrace::hook

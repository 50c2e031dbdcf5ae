#include "recorder/observation.h"

#include <chrono>
#include <cstring>

namespace aftertrace::recorder {
namespace {

constexpr std::size_t kBatchBytes = 64 << 10;
constexpr std::size_t kFullBytes = 512 << 10;

}  // namespace

void Queue::push(Observation observation) {
    std::unique_lock lock(mutex_);
    drained_.wait(lock, [this] { return bytes_ < kFullBytes; });
    const bool was_short = bytes_ < kBatchBytes;
    bytes_ += size_of(observation);
    waiting_.push_back(std::move(observation));
    if (was_short && bytes_ >= kBatchBytes) {
        gathered_.notify_one();
    }
}

bool Queue::take(Observations& batch, Millis patience) {
    batch.clear();
    std::unique_lock lock(mutex_);
    gathered_.wait_for(lock, std::chrono::milliseconds(patience), [this] { return paused_ || bytes_ >= kBatchBytes; });
    batch.swap(waiting_);
    bytes_ = 0;
    drained_.notify_all();
    return !paused_;
}

void Queue::set_paused(bool paused) {
    const std::lock_guard lock(mutex_);
    paused_ = paused;
    gathered_.notify_one();
}

bool is_hook(const ProcessEvent& exec) {
    return exec.argv.size() > 1 ? exec.argv[1] == "hook" : exec.path.ends_with("/aftertrace");
}

std::size_t size_of(const ProcessEvent& event) {
    std::size_t size = 80 + event.path.size() + event.to.size() + event.via.size() + event.address.size() +
                       event.call.size() + event.mcp_server.size();
    for (const std::string& word : event.argv) {
        size += word.size() + 3;
    }
    return size;
}

std::string error_name(int code) {
    const char* name = strerrorname_np(code);
    return name != nullptr ? name : "E" + std::to_string(code);
}

}  // namespace aftertrace::recorder

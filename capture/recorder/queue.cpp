#include "recorder/queue.h"

#include <chrono>

namespace aftertrace::recorder {
namespace {

constexpr std::size_t kBatchBytes = 48 << 10;
constexpr std::size_t kMaxBatches = 3;

}  // namespace

void Queue::push(Observation observation) {
    std::unique_lock lock(mutex_);
    drained_.wait(lock, [this] { return full_.size() < kMaxBatches; });
    gathering_bytes_ += size_of(observation);
    gathering_.push_back(std::move(observation));
    if (gathering_bytes_ >= kBatchBytes) {
        full_.push_back(std::exchange(gathering_, {}));
        gathering_bytes_ = 0;
        gathered_.notify_one();
    }
}

bool Queue::take(Observations& batch, Millis timeout) {
    batch.clear();
    std::unique_lock lock(mutex_);
    gathered_.wait_for(lock, std::chrono::milliseconds(timeout), [this] { return paused_ || !full_.empty(); });
    if (full_.empty()) {
        batch.swap(gathering_);
        gathering_bytes_ = 0;
        return !paused_;
    }
    batch = std::move(full_.front());
    full_.pop_front();
    drained_.notify_all();
    return true;
}

void Queue::set_paused(bool paused) {
    const std::lock_guard lock(mutex_);
    paused_ = paused;
    gathered_.notify_one();
}

}  // namespace aftertrace::recorder

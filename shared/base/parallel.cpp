#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace aftertrace {

std::size_t worker_count() {
    static const std::size_t count = std::max(1U, std::thread::hardware_concurrency());
    return count;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto drain = [&](std::size_t worker) {
        for (std::size_t index = next++; index < count; index = next++) {
            work(index, worker);
        }
    };
    std::vector<std::thread> threads;
    for (std::size_t worker = 1; worker < count && worker < worker_count(); ++worker) {
        threads.emplace_back(drain, worker);
    }
    drain(0);
    for (std::thread& thread : threads) {
        thread.join();
    }
}

}  // namespace aftertrace

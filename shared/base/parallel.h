#pragma once

#include <cstddef>
#include <functional>

namespace aftertrace {

/// How many workers parallel_for uses at most.
std::size_t worker_count();

/// Calls `work(index, worker)` for every index below `count`, on all cores, and returns when all are done.
void parallel_for(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& work);

/// Told how far a long job is, from any of its threads but never two at once. Returns false to cancel.
using Progress = std::function<bool(std::size_t done, std::size_t total)>;

}  // namespace aftertrace

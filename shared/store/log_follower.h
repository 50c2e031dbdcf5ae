#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "store/store.h"

namespace aftertrace::store {

/// Reads a growing log, each record once, even when a scrub has replaced the file and so moved its lines.
class LogFollower {
public:
    /// Visits the lines that are new. `visit` returns false to leave a line for the next call.
    Status read_new(const Store& store, const std::string& session, const std::function<bool(std::string_view)>& visit);

private:
    std::uint64_t inode_ = 0;
    std::uint64_t offset_ = 0;
    std::uint64_t last_seq_ = 0;
};

}  // namespace aftertrace::store

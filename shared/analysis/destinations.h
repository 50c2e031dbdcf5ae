#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "session/process_log.h"

namespace aftertrace::analysis {

/// An address that `run` saw a process connect or send to.
struct Destination {
    std::string address;
    Millis first = 0;
    std::uint64_t attempts = 0;
    std::uint64_t failed = 0;  ///< of the attempts, not counting the blocked
    std::uint64_t blocked = 0;
    std::vector<std::string> programs;
};

/// In order of first contact, without noise.
std::vector<Destination> destinations_of(const session::ProcessLog& log);

}  // namespace aftertrace::analysis

#pragma once

#include <cstdint>

#include "base/result.h"
#include "recorder/policy.h"

namespace aftertrace::recorder {

/// Makes this process and all that it starts stop for the tracer at each traced call, and refuses the calls that
/// would let them act unseen or step round the policy. It cannot be undone.
Status install_filter(const Policy& policy);

/// False for a call made the 32-bit way on a 64-bit machine, whose number and arguments mean something else.
bool is_native_call(std::uint32_t architecture, std::uint64_t number);

}  // namespace aftertrace::recorder

#pragma once

#include "base/file.h"
#include "recorder/policy.h"

namespace aftertrace::recorder {

/// The Unix sockets in the file system that would be a way round the proxy, sorted.
std::vector<std::string> sockets_to_mask(const NetworkPolicy& network);

/// Moves this process into namespaces that enforce the policy. With a network policy it returns the proxy's listening
/// socket, which exists only in the new network, and points the proxy variables of the environment at it.
Result<Fd> confine(const Policy& policy);

}  // namespace aftertrace::recorder

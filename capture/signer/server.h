#pragma once

#include <string>

#include "signer/service.h"

namespace aftertrace::signer {

/// Serves on one thread until SIGTERM or SIGINT. No client can make it wait, or use up what other users need.
Status serve(const std::string& socket_path, Service& service);

}  // namespace aftertrace::signer

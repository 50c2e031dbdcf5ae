#pragma once

#include <string_view>

#include "crypto/hash.h"

namespace aftertrace::crypto {

/// Only for comparing with the hashes that other programs make.
Digest sha256(std::string_view text);

}  // namespace aftertrace::crypto

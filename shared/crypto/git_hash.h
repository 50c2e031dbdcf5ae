#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace aftertrace::crypto {

/// The name that git gives a file's content. `name` has 20 bytes for SHA-1, or 32 for SHA-256.
void hash_as_git_blob(std::string_view content, std::span<std::uint8_t> name);

}  // namespace aftertrace::crypto

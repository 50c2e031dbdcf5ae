#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "evidence/settings.h"

namespace aftertrace::signer {

inline constexpr const char* kDefaultSocket = "/run/aftertrace-signer/socket";
inline constexpr const char* kDefaultState = "/var/lib/aftertrace-signer";

struct ServiceSettings {
    evidence::SignerSettings signer;
    std::string state = kDefaultState;
    std::vector<std::uint32_t> approvers;
    std::uint64_t quota_bytes = 10'240ULL << 20U;  ///< for each user

    static Result<ServiceSettings> load(const std::string& path);

    /// The text of a file that load() reads.
    std::string to_toml() const;
};

}  // namespace aftertrace::signer

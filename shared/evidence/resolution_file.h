#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/signer_client.h"
#include "evidence/verify.h"

// Writes and checks the file that store/resolutions.h reads.
namespace aftertrace::evidence {

/// Signs the items as the next line of the file in `root`, which is a store in dev mode and the signer's copy of one
/// in system mode.
Status append_resolutions(const Directory& root, const StatementSigner& signer, const json::Array& items,
                          std::uint32_t by);

/// Makes the store's file equal to the signer's. Returns whether it differed.
Result<bool> fetch_resolutions(const Directory& root, const SignerClient& signer);

/// `root` is null if the store is gone, and `signer` in dev mode or while it is down.
std::vector<Problem> check_resolutions(const Directory* root, Mode mode, const SignerClient* signer,
                                       const PinnedKey& key);

}  // namespace aftertrace::evidence

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "evidence/signer_client.h"
#include "redact/redactor.h"

namespace aftertrace::evidence {

struct ScrubbedCopy {
    std::uint64_t changed = 0;                   ///< records, this time
    std::uint64_t last_seq = 0;                  ///< of the copy
    std::map<std::uint64_t, std::string> lines;  ///< every scrubbed record that it has, by number
};

/// Has the signer take the known secrets out of its copy of a session. The signer is told only where they lie, and
/// makes and checks each change itself.
Result<ScrubbedCopy> scrub_copy(const SignerClient& signer, const std::string& session, redact::Redactor& redactor);

}  // namespace aftertrace::evidence

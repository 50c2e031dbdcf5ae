#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "approvals/held.h"
#include "evidence/signer_client.h"
#include "store/store.h"

namespace aftertrace::approvals {

using store::kHeldFolder;

/// How long a hook still listens after its hold has expired, for an answer that was given just in time.
inline constexpr Millis kAnswerGrace = 250;

/// Where a held call waits and is answered: a folder of the store in dev mode, the signer in system mode.
class ApprovalChannel {
public:
    virtual ~ApprovalChannel() = default;

    /// Shows the call until it is answered, expires or is cancelled. Returns the signed answer, or an empty text.
    virtual Result<std::string> wait(const HeldCall& held, const evidence::Cancelled& cancelled) const = 0;
    /// The key that answers must be signed with.
    virtual Result<crypto::PublicKey> public_key() const = 0;

    virtual Result<std::vector<HeldCall>> waiting() const = 0;
    virtual Status answer(const HeldCall& held, evidence::Verdict verdict) const = 0;

    virtual Result<std::vector<Allowance>> allowances() const = 0;
    virtual Status revoke(const SecretAndHost& pair) const = 0;
};

std::unique_ptr<ApprovalChannel> dev_channel(std::string store);
std::unique_ptr<ApprovalChannel> system_channel(evidence::SignerSettings signer);

inline std::unique_ptr<ApprovalChannel> open_channel(const std::string& store,
                                                     const std::optional<evidence::SignerSettings>& signer) {
    return signer ? system_channel(*signer) : dev_channel(store);
}

}  // namespace aftertrace::approvals

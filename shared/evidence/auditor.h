#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/chain_check.h"
#include "evidence/signer_client.h"
#include "store/store.h"

namespace aftertrace::evidence {

/// Checks a store against what was signed about it. Safe to share between threads.
class Auditor {
public:
    /// Neither a missing store nor a signer that is down is an error.
    static Result<Auditor> open(const Locations& locations, const PinnedKey& pinned);

    /// Sorted: every session that is in the store or was ever signed.
    const std::vector<std::string>& sessions() const { return sessions_; }

    /// `id` may be a unique prefix. If none matches, the error's code is ENOENT.
    Result<std::string> resolve(const std::string& id) const;

    /// The signer's statements, or the store's where the signer has none.
    Result<Statements> statements(const std::string& session) const;

    /// Whether a session with these statements was signed before the machine went over to system mode.
    bool predates_signer(const Statements& known) const;

    Verification verify(const std::vector<std::string>& sessions) const;

    /// What is wrong with the file of resolutions.
    std::vector<Problem> verify_resolutions() const;

private:
    Status list_sessions();
    SessionEvidence check(const std::string& session) const;
    Status check_into(ChainCheck& check) const;
    void check_absent(ChainCheck& check, const Statements& known, const PinnedKey& key) const;
    /// With the signer's copy, a rewritten history can be traced to its first changed record.
    void locate_rewrite(ChainCheck& check) const;

    Verification outline_;
    std::optional<store::Store> store_;
    std::optional<SignerClient> signer_;  ///< only while it answers
    PinnedKey key_;
    PinnedKey dev_key_;
    std::vector<std::string> sessions_;
};

}  // namespace aftertrace::evidence

#pragma once

#include <memory>
#include <string>

#include "evidence/settings.h"
#include "store/store.h"

namespace aftertrace::evidence {

class HeadSigner;

/// Gets the heads of a store's sessions signed. Safe to share between threads; the store must outlive it.
class Checkpointer {
public:
    /// `config` is the root of config.toml. Makes the dev key on first use.
    static Result<Checkpointer> open(const store::Store& store, const config::Node& config);
    static Result<Checkpointer> open(const store::Store& store, const std::optional<SignerSettings>& signer);

    /// Signs the session's last record, unless the log no longer extends the head that was signed before.
    /// It reads only the records since then. A failure leaves an unsigned stretch, which `verify` reports.
    Status sign(const std::string& session, Durability durability) const;

    /// For a caller that no agent waits for: it goes on for as long as the signer makes headway, and syncs.
    Status sign_to_end(const std::string& session) const;

    /// Leaves the signed note that explains a session's absence. Call it just before Store::prune, and do not prune
    /// if it fails.
    Status note_prune(const std::string& session) const;

private:
    Checkpointer(const store::Store& store, std::shared_ptr<const HeadSigner> head_signer)
        : store_(&store), head_signer_(std::move(head_signer)) {}

    const store::Store* store_;
    std::shared_ptr<const HeadSigner> head_signer_;
};

/// For a single session.
Status checkpoint(const store::Store& store, const config::Node& config, const std::string& session,
                  Durability durability);

}  // namespace aftertrace::evidence

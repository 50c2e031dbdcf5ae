#pragma once

#include <memory>
#include <optional>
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

    /// Signs each log that ends in imported records which nobody has signed, as a killed import leaves them.
    void sign_interrupted_imports() const;

    /// A note that names the session's last signed head.
    Result<std::string> prune_note(const std::string& session) const;

    const store::Store& store() const { return *store_; }
    /// Nothing in dev mode.
    const std::optional<SignerSettings>& signer() const { return signer_; }

private:
    Checkpointer(const store::Store& store, std::optional<SignerSettings> signer,
                 std::shared_ptr<const HeadSigner> head_signer)
        : store_(&store), signer_(std::move(signer)), head_signer_(std::move(head_signer)) {}

    const store::Store* store_;
    std::optional<SignerSettings> signer_;
    std::shared_ptr<const HeadSigner> head_signer_;
};

/// For a single session.
Status checkpoint(const store::Store& store, const config::Node& config, const std::string& session,
                  Durability durability);

}  // namespace aftertrace::evidence

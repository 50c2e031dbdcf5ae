#include "evidence/checkpoint.h"

#include "evidence/head_signer.h"
#include "evidence/ledger.h"
#include "store/locked_log.h"

namespace aftertrace::evidence {

Result<Checkpointer> Checkpointer::open(const store::Store& store, const config::Node& config) {
    ASSIGN_OR_RETURN(const auto signer, signer_settings(config));
    return open(store, signer);
}

Result<Checkpointer> Checkpointer::open(const store::Store& store, const std::optional<SignerSettings>& signer) {
    if (signer) {
        return Checkpointer(store, signer, system_head_signer(store, *signer));
    }
    ASSIGN_OR_RETURN(auto head_signer, dev_head_signer(store));
    return Checkpointer(store, std::nullopt, std::move(head_signer));
}

Status Checkpointer::sign(const std::string& session, Durability durability) const {
    constexpr Millis kTimeout = 2 * kSecond;
    // The lock keeps an older head from replacing a newer one.
    ASSIGN_OR_RETURN(const auto locked, store::LockedSession::open(*store_, session, IfMissing::Fail, kTimeout));
    ASSIGN_OR_RETURN(const LogReader log, LogReader::open(*store_, session));
    return head_signer_->sign_head(session, log, durability);
}

Status Checkpointer::sign_to_end(const std::string& session) const {
    const Ledger ledger(store_->root());
    while (true) {
        const std::string before = ledger.head(session).value_or("");
        Status signed_all = sign(session, Durability::Synced);
        if (signed_all || ledger.head(session).value_or("") == before) {
            return signed_all;
        }
    }
}

Result<std::string> Checkpointer::prune_note(const std::string& session) const {
    return head_signer_->prune_note(session);
}

Status checkpoint(const store::Store& store, const config::Node& config, const std::string& session,
                  Durability durability) {
    ASSIGN_OR_RETURN(const Checkpointer checkpointer, Checkpointer::open(store, config));
    return checkpointer.sign(session, durability);
}

}  // namespace aftertrace::evidence

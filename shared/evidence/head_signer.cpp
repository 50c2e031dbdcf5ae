#include "evidence/head_signer.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "evidence/signer_client.h"

namespace aftertrace::evidence {
namespace {

/// Where the signed history ends, which for no statement is the chain's start.
Result<record::ChainHead> signed_chain(std::string_view line, const std::string& session,
                                       const crypto::PublicKey& key) {
    if (line.empty()) {
        return record::chain_start(session);
    }
    const auto statement = Statement::read(line, Claim::Head);
    if (!statement || statement->key != key || statement->fields["session"].string() != session) {
        return fail("refusing to sign: the last signed head of {} is damaged or was signed with another key", session);
    }
    return statement->chain();
}

class DevHeadSigner final : public HeadSigner {
public:
    DevHeadSigner(const store::Store& store, const StatementSigner& statement_signer)
        : ledger_(store.root()), statement_signer_(statement_signer) {}

    Status sign_head(const std::string& session, const LogReader& log, Durability durability) const override {
        ASSIGN_OR_RETURN(const record::ChainHead before, last_signed(session));
        ASSIGN_OR_RETURN(const record::ChainHead head, head_of(log, before));
        if (head == before) {
            return {};
        }
        const std::string line = statement_signer_.head(session, head);
        if (durability == Durability::Synced) {
            return ledger_.put_head_after([&log] { return log.sync(); }, session, line);
        }
        return ledger_.put_head(session, line, durability);
    }

    Result<std::string> prune_note(const std::string& session) const override {
        return statement_signer_.prune_note(session, last_signed(session).value_or(record::chain_start(session)),
                                            geteuid());
    }

private:
    Result<record::ChainHead> last_signed(const std::string& session) const {
        ASSIGN_OR_RETURN(const std::string line, ledger_.head(session));
        return signed_chain(line, session, statement_signer_.public_key());
    }

    static Result<record::ChainHead> head_of(const LogReader& log, const record::ChainHead& before) {
        if (before.seq == 0) {
            ASSIGN_OR_RETURN(const auto last, log.last_record());
            return last.value_or(before);
        }
        ASSIGN_OR_RETURN(const std::uint64_t offset, log.offset_after(before));
        record::ChainHead head = before;
        bool sound = true;
        RETURN_IF_ERROR(log.read_from(offset, [&](std::string_view line, bool) {
            const auto parts = record::split_line(line);
            sound = !parts || extend(head, *parts);
            return sound;
        }));
        if (!sound) {
            return history_changed(before.seq);
        }
        return head;
    }

    Ledger ledger_;
    StatementSigner statement_signer_;
};

class SystemHeadSigner final : public HeadSigner {
public:
    SystemHeadSigner(const store::Store& store, SignerSettings signer)
        : ledger_(store.root()), signer_(std::move(signer), geteuid()) {}

    Status sign_head(const std::string& session, const LogReader& log, Durability durability) const override {
        if (stalled_) {
            return fail("the signer at {} does not reply", signer_.settings().socket);
        }
        if (durability == Durability::Synced) {
            RETURN_IF_ERROR(log.sync());
        }
        const auto known = signer_.statements(session, kFirstTimeout);
        stalled_ = !known && known.error().code == ETIMEDOUT;
        RETURN_IF_ERROR(known);
        ASSIGN_OR_RETURN(const auto before, signed_chain(known->head, session, signer_.settings().public_key));
        ASSIGN_OR_RETURN(const std::uint64_t offset, log.offset_after(before));
        return send_records(session, log, offset);
    }

    Result<std::string> prune_note(const std::string& session) const override {
        ASSIGN_OR_RETURN(const json::Value reply, signer_.ask(Operation::NotePrune, {{"session", session}}));
        return std::string(reply["prune"].string());
    }

private:
    /// An agent waits for the end of its turn, so a signer that hangs gets little time.
    static constexpr Millis kFirstTimeout = 1500;
    /// What is left unsent goes with the next checkpoint.
    static constexpr Millis kSendingTime = 8 * kSecond;

    Status send_records(const std::string& session, const LogReader& log, std::uint64_t offset) const {
        const Millis deadline = steady_now() + kSendingTime;
        std::string batch;
        const auto send_batch = [&]() -> Status {
            json::Object request{{"session", session}, {"lines", std::exchange(batch, {})}};
            ASSIGN_OR_RETURN(const auto reply,
                             signer_.ask(Operation::Append, std::move(request), deadline - steady_now()));
            // The signer has the lasting copy. This one serves `verify` while the signer is down.
            return ledger_.put_head(session, reply["head"].string(), Durability::Buffered);
        };
        Status sent;
        RETURN_IF_ERROR(log.read_from(offset, [&](std::string_view line, bool) {
            if (record::split_line(line)) {
                batch.append(line).push_back('\n');
            }
            if (batch.size() >= kBatchBytes) {
                sent = send_batch();
            }
            return sent.has_value();
        }));
        return batch.empty() ? sent : send_batch();
    }

    Ledger ledger_;
    SignerClient signer_;
    /// So that an import of thousands of sessions waits for a hung signer only once.
    mutable std::atomic<bool> stalled_ = false;
};

}  // namespace

Result<std::shared_ptr<const HeadSigner>> dev_head_signer(const store::Store& store) {
    ASSIGN_OR_RETURN(const StatementSigner statement_signer,
                     StatementSigner::open(store.root(), Mode::Dev, IfMissing::Create));
    return std::make_shared<DevHeadSigner>(store, statement_signer);
}

std::shared_ptr<const HeadSigner> system_head_signer(const store::Store& store, SignerSettings signer) {
    return std::make_shared<SystemHeadSigner>(store, std::move(signer));
}

}  // namespace aftertrace::evidence

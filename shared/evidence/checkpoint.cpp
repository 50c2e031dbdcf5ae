#include "evidence/checkpoint.h"

#include "base/lines.h"
#include "evidence/head_signer.h"
#include "evidence/ledger.h"
#include "json/parse.h"
#include "record/record.h"
#include "store/locked_log.h"

namespace aftertrace::evidence {
namespace {

/// The number of the log's last record if an import wrote that, or else 0.
std::uint64_t last_if_imported(const store::Store& store, const std::string& session) {
    std::uint64_t seq = 0;
    const auto take_last = [&seq](std::string_view line, std::uint64_t) {
        const auto parts = record::split_line(line);
        if (parts && record::peek_head(line, "source") == name_of(record::Source::Import)) {
            seq = parts->seq;
        }
        return !parts;
    };
    if (const auto log = store.open_log(session)) {
        (void)for_each_line_backwards(log->get(), stamp_of(log->get()).size, take_last);
    }
    return seq;
}

}  // namespace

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

void Checkpointer::sign_interrupted_imports() const {
    const Ledger ledger(store_->root());
    for (const std::string& session : store_->session_ids().value_or(std::vector<std::string>())) {
        if (ledger.head_stamp(session).changed_ns >= store_->log_stamp(session).changed_ns) {
            continue;
        }
        const std::uint64_t last = last_if_imported(*store_, session);
        // The signature is checked when it is extended.
        const json::Value head = ledger.head(session).and_then(json::parse).value_or(json::Value());
        if (last > static_cast<std::uint64_t>(head["seq"].integer())) {
            (void)sign(session, Durability::Buffered);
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

#include "evidence/prune.h"

#include <algorithm>
#include <cerrno>

#include "evidence/checkpoint.h"
#include "evidence/ledger.h"
#include "store/locked_log.h"

namespace aftertrace::evidence {
namespace {

template <class T>
bool failed_for_space(const Result<T>& result) {
    return !result && (result.error().code == ENOSPC || result.error().code == EDQUOT);
}

}  // namespace

Status prune_session(const store::Store& store, const std::optional<SignerSettings>& signer, const std::string& session,
                     Millis last_activity) {
    constexpr Millis kTimeout = 10 * kSecond;
    const Ledger ledger(store.root());
    const auto open_checkpointer = [&] { return Checkpointer::open(store, signer); };
    const auto make_note = [&](const Checkpointer& checkpointer) { return checkpointer.prune_note(session); };
    const auto put_note = [&](const std::string& line) { return ledger.put_prune_note(session, line); };
    const auto mark_pruned = [&, until = std::max(last_activity, now())] { return store.mark_pruned(session, until); };

    // A damaged session can still be pruned; its note then names the last head that was signed.
    (void)open_checkpointer().and_then([&](const auto& opened) { return opened.sign(session, Durability::Buffered); });
    // From here on no hook can sign a head that would outlive its log.
    ASSIGN_OR_RETURN(const auto locked, store::LockedSession::open(store, session, IfMissing::Create, kTimeout));
    auto note = open_checkpointer().and_then(make_note);
    Status noted = note.and_then(put_note).and_then(mark_pruned);
    if (!noted && !failed_for_space(noted)) {
        return noted;
    }
    RETURN_IF_ERROR(ledger.remove_head(session));
    RETURN_IF_ERROR(ledger.remove_answers(session));
    RETURN_IF_ERROR(store.remove_session(session));
    if (noted) {
        return {};
    }
    // The disk was full, and now has room.
    RETURN_IF_ERROR(mark_pruned());
    return (note ? note : open_checkpointer().and_then(make_note)).and_then(put_note);
}

}  // namespace aftertrace::evidence

#include "evidence/restore.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "base/text.h"
#include "evidence/auditor.h"
#include "evidence/checkpoint.h"
#include "evidence/log_reader.h"
#include "evidence/resolution_file.h"
#include "store/locked_log.h"
#include "store/sweep.h"

namespace aftertrace::evidence {
namespace {

/// A forged approval is in the signer's copy too, so restoring does nothing for it.
bool copy_would_help(const SessionEvidence& session) {
    return std::any_of(session.problems.begin(), session.problems.end(),
                       [](const Problem& problem) { return problem.kind != Fault::UnsignedApproval; });
}

Status fetch(const SignerClient& signer, const std::string& session, const Directory& folder,
             const record::ChainHead& head) {
    ASSIGN_OR_RETURN(const Fd file, folder.open_file(store::kNextLogFile, O_WRONLY | O_CREAT | O_TRUNC));
    record::ChainHead chain = record::chain_start(session);
    bool reached_head = false;
    RETURN_IF_ERROR(signer.read_copy(session, [&](std::string_view lines) {
        for (const std::string_view line : split(lines, '\n')) {
            const auto parts = record::split_line(line);
            reached_head = (parts && extend(chain, *parts) && chain == head) || reached_head;
        }
        return write_all(file.get(), lines);
    }));
    if (!reached_head) {
        return fail("the signer's copy of {} does not match its signed head", session);
    }
    if (fsync(file.get()) != 0) {
        return fail_errno("write", folder.path_of(store::kNextLogFile));
    }
    return {};
}

Status move_file(const Directory& folder, const std::string& from, const std::string& to) {
    if (renameat(folder.descriptor(), from.c_str(), folder.descriptor(), to.c_str()) != 0) {
        return fail_errno("rename", folder.path_of(from));
    }
    return {};
}

Result<Restored> restore_one(const store::Store& store, const SignerClient& signer, const std::string& session,
                             const Statements& known) {
    ASSIGN_OR_RETURN(const Statement head, Statement::read(known.head, Claim::Head));
    ASSIGN_OR_RETURN(const auto locked, store::LockedSession::open(store, session, IfMissing::Create, 5 * kSecond));
    const Directory& folder = locked.folder();
    if (const Status fetched = fetch(signer, session, folder, head.chain()); !fetched) {
        (void)folder.remove(store::kNextLogFile);
        return Failure(fetched.error());
    }
    Restored restored{session, head.chain().seq, ""};
    if (folder.stamp(store::kLogFile).exists()) {
        const std::string aside = fmt::format("{}.replaced-{}", store::kLogFile, now());
        RETURN_IF_ERROR(move_file(folder, store::kLogFile, aside));
        restored.set_aside = folder.path_of(aside);
    }
    RETURN_IF_ERROR(move_file(folder, store::kNextLogFile, store::kLogFile));
    const Ledger ledger(store.root());
    RETURN_IF_ERROR(ledger.put_head(session, known.head, Durability::Synced));
    RETURN_IF_ERROR(ledger.put_answers(session, known.answers));
    // The copy may hold a secret that was learnt after the last sweep had passed it.
    RETURN_IF_ERROR(store::Sweep::start_again(store.root()));
    return restored;
}

}  // namespace

Result<std::vector<Restored>> restore(const Locations& locations, const std::string& id) {
    ASSIGN_OR_RETURN(const auto settings, signer_settings(locations));
    if (!settings) {
        return fail(
            "only the signer of system mode keeps a copy of the records, and this is dev mode; to bring back files "
            "that an agent changed or deleted, use `aftertrace undo`");
    }
    RETURN_IF_ERROR(probe_signer(*settings));
    const SignerClient signer(*settings, geteuid());
    ASSIGN_OR_RETURN(const store::Store store, store::Store::open(locations.store, IfMissing::Create));
    ASSIGN_OR_RETURN(const Auditor auditor, Auditor::open(locations, {}));
    std::vector<std::string> sessions = auditor.sessions();
    if (!id.empty()) {
        ASSIGN_OR_RETURN(const std::string session, auditor.resolve(id));
        sessions = {session};
    }
    RETURN_IF_ERROR(fetch_resolutions(store.root(), signer));
    std::vector<Restored> restored;
    for (const SessionEvidence& session : auditor.verify(sessions).sessions) {
        const bool was_pruned = session.integrity == Integrity::Pruned || session.pruned > 0;
        if (!copy_would_help(session) && (id.empty() || !was_pruned)) {
            continue;
        }
        if (!copy_would_help(session) && session.pruned > 0) {
            // The log is sound, so its newest records belong in the copy that replaces it.
            ASSIGN_OR_RETURN(const Checkpointer checkpointer, Checkpointer::open(store, settings));
            RETURN_IF_ERROR(checkpointer.sign_to_end(session.session));
        }
        ASSIGN_OR_RETURN(const Statements known, signer.statements(session.session));
        if (!known.head.empty()) {
            ASSIGN_OR_RETURN(restored.emplace_back(), restore_one(store, signer, session.session, known));
        } else if (!id.empty()) {
            return fail("the signer has no copy of {}", session.session);
        }
    }
    return restored;
}

}  // namespace aftertrace::evidence

#include "evidence/auditor.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/parallel.h"
#include "base/text.h"
#include "base/unicode.h"
#include "evidence/log_reader.h"
#include "evidence/resolution_file.h"

namespace aftertrace::evidence {
namespace {

/// The signer files records under the user who sent them, who is not the caller when root checks an agent's store.
std::uint32_t owner_of(const std::optional<store::Store>& store) {
    struct stat status {};
    return store && fstat(store->root().descriptor(), &status) == 0 ? status.st_uid : geteuid();
}

Status feed(const LogReader& log, ChainCheck& check) {
    std::uint64_t number = 0;
    return log.read_from(0, [&](std::string_view line, bool ended) {
        if (const auto link = Link::of_log_line(line)) {
            check.add_record(*link, ++number);
        } else {
            check.add_other(line, ++number, ended);
        }
        return true;
    });
}

}  // namespace

Result<Auditor> Auditor::open(const Locations& locations, const PinnedKey& pinned) {
    Auditor auditor;
    auto store = store::Store::open(locations.store, IfMissing::Fail);
    if (store) {
        auditor.store_ = *std::move(store);
        if (const auto statement_signer = StatementSigner::open(auditor.store_->root(), Mode::Dev, IfMissing::Fail)) {
            auditor.dev_key_ = statement_signer->public_key();
        }
    } else if (store.error().code != ENOENT) {
        return Failure(store.error());
    }
    ASSIGN_OR_RETURN(const auto signer, signer_settings(locations));
    if (signer) {
        auditor.signer_.emplace(*signer, owner_of(auditor.store_));
    }
    const PinnedKey usual_key = signer ? signer->public_key : auditor.dev_key_;
    auditor.key_ = pinned ? pinned : usual_key;
    auditor.outline_ = {.mode = signer ? Mode::System : Mode::Dev,
                        .public_key = auditor.key_ ? to_hex(*auditor.key_) : "",
                        .key_pinned = pinned || (signer && signer->file == kSystemSettingsFile)};
    RETURN_IF_ERROR(auditor.list_sessions());
    return auditor;
}

Status Auditor::list_sessions() {
    const auto add = [this](const std::vector<std::string>& ids) {
        sessions_.insert(sessions_.end(), ids.begin(), ids.end());
    };
    if (store_) {
        ASSIGN_OR_RETURN(const auto present, store_->session_ids());
        ASSIGN_OR_RETURN(const auto once_signed, Ledger(store_->root()).sessions());
        add(present);
        add(once_signed);
    }
    if (signer_) {
        if (const auto witnessed = signer_->sessions()) {
            add(*witnessed);
        } else {
            outline_.problems.push_back(
                {.kind = Fault::SignerDown,
                 .message = fmt::format("{}; only the store's own copies of the signed heads were checked",
                                        witnessed.error().message)});
            signer_.reset();
        }
    }
    std::sort(sessions_.begin(), sessions_.end());
    sessions_.erase(std::unique(sessions_.begin(), sessions_.end()), sessions_.end());
    return {};
}

Result<std::string> Auditor::resolve(const std::string& id) const {
    constexpr std::size_t kQuotedColumns = 80;
    const auto first = std::lower_bound(sessions_.begin(), sessions_.end(), id);
    if (id.empty() || first == sessions_.end() || !first->starts_with(id)) {
        return Failure(
            Error{fmt::format("no session \"{}\"; see `aftertrace list`", one_line(id, kQuotedColumns)), ENOENT});
    }
    if (*first != id && first + 1 != sessions_.end() && (first + 1)->starts_with(id)) {
        return fail("\"{}\" is the start of several sessions' ids, such as {} and {}", id, *first, *(first + 1));
    }
    return *first;
}

Result<Statements> Auditor::statements(const std::string& session) const {
    Statements witnessed;
    if (signer_) {
        ASSIGN_OR_RETURN(witnessed, signer_->statements(session));
    }
    if (!witnessed.head.empty() || !store_) {
        return witnessed;
    }
    ASSIGN_OR_RETURN(Statements local, Ledger(store_->root()).statements(session));
    if (!witnessed.prune.empty()) {
        local.prune = std::move(witnessed.prune);
    }
    return local;
}

bool Auditor::predates_signer(const Statements& known) const {
    if (outline_.mode == Mode::Dev || !dev_key_) {
        return false;
    }
    const auto statement =
        known.head.empty() ? Statement::read(known.prune, Claim::Prune) : Statement::read(known.head, Claim::Head);
    return statement && statement->key == dev_key_;
}

void Auditor::check_absent(ChainCheck& check, const Statements& known, const PinnedKey& key) const {
    const auto head = trusted_statement(known.head, Claim::Head, key, check);
    const auto note = trusted_statement(known.prune, Claim::Prune, key, check);
    const std::string_view copy = signer_ && head && head->key == signer_->settings().public_key
                                      ? "; `aftertrace restore` brings back the signer's copy"
                                      : "";
    if (note && (!head || head->chain() == note->chain())) {
        check.remark(Remark::Pruned, 0, 0,
                     fmt::format("pruned by {} at {}{}", note->fields["by"].string(), to_rfc3339(note->time()), copy));
    } else if (head) {
        check.report(Fault::Deleted, 0, 0,
                     fmt::format("the session was deleted: {} had been signed by {}, and no prune note covers it{}",
                                 records_text(1, head->chain().seq), to_rfc3339(head->time()), copy));
    }
}

void Auditor::locate_rewrite(ChainCheck& check) const {
    std::vector<Problem>& problems = check.evidence().problems;
    if (!signer_ || problems.empty() || problems.front().kind != Fault::Rewritten) {
        return;
    }
    (void)signer_->read_copy(check.evidence().session, [&](std::string_view lines) -> Status {
        for (const std::string_view line : split(lines, '\n')) {
            if (const auto parts = record::split_line(line); parts && !check.seen().has(parts->seq, parts->hash)) {
                problems.front().seq = parts->seq;
                problems.front().message =
                    fmt::format("the history was rewritten from record {} on: the signer's copy differs", parts->seq);
                return fail("found");
            }
        }
        return {};
    });
}

Status Auditor::check_into(ChainCheck& check) const {
    const std::string session = check.evidence().session;
    // In this order, a session that is being recorded cannot seem to have lost its tail or an answer.
    ASSIGN_OR_RETURN(Statements known, statements(session));
    const auto log = store_ ? LogReader::open(*store_, session) : Failure(Error{"", ENOENT});
    const bool own_key_only = predates_signer(known);
    const PinnedKey& key = own_key_only ? dev_key_ : key_;
    if (!log && log.error().code == ENOENT) {
        check_absent(check, known, key);
        return {};
    }
    RETURN_IF_ERROR(log);
    check.begin(known.head);
    // The store's own note, since that is the one from which its writers went on.
    ASSIGN_OR_RETURN(const Statements local, Ledger(store_->root()).statements(session));
    if (const auto note = Statement::read(local.prune, Claim::Prune);
        note && note->key == key && note->fields["session"].string() == session) {
        check.allow_start_after(*note);
    }
    RETURN_IF_ERROR(feed(*log, check));
    check.finish(key);
    locate_rewrite(check);
    if (check.needs_answers()) {
        ASSIGN_OR_RETURN(known, statements(session));
        check.match_answers(trusted_answers(known.answers, key, check));
    }
    if (own_key_only) {
        check.evidence().signed_through = 0;
        check.remark(Remark::Unsigned, 1, 0, "the signer never saw this session; only this user's own key signed it");
    }
    return {};
}

SessionEvidence Auditor::check(const std::string& session) const {
    ChainCheck chain(session);
    if (const Status checked = check_into(chain); !checked) {
        chain.report(Fault::Unreadable, 0, 0, checked.error().message);
    }
    return chain.take();
}

std::vector<Problem> Auditor::verify_resolutions() const {
    return check_resolutions(store_ ? &store_->root() : nullptr, outline_.mode, signer_ ? &*signer_ : nullptr, key_);
}

Verification Auditor::verify(const std::vector<std::string>& sessions) const {
    Verification verification = outline_;
    verification.sessions.resize(sessions.size());
    parallel_for(sessions.size(),
                 [&](std::size_t index, std::size_t) { verification.sessions[index] = check(sessions[index]); });
    return verification;
}

}  // namespace aftertrace::evidence

#include "evidence/session_scrub.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "evidence/log_reader.h"
#include "evidence/scrub_note.h"
#include "evidence/signer_scrub.h"
#include "record/record.h"
#include "store/locked_log.h"
#include "store/mistaken_secrets.h"

namespace aftertrace::evidence {
namespace {

using Change = store::LockedSession::Change;

constexpr Millis kScrubLockTimeout = 2 * kSecond;
constexpr record::Secrets kScrubbable = record::Secrets::Scrubbable;

/// Before anything is erased, since an id that was once taken for a secret is evidence.
void correct_memory(const store::Store& store, redact::Redactor& redactor) {
    if (store::mark_mistaken_secrets(store, redactor)) {
        // If this fails, the next scrub only looks again.
        (void)redactor.save_learnt();
    }
}

/// A line that must change.
struct DirtyLine {
    std::uint64_t offset = 0;
    std::string line;
    std::vector<record::Replacement> replacements;  ///< none for a damaged line, or if only its note must change
};

/// A note from before the machine had a signer must be exchanged for the signer's, once that has the session.
bool has_foreign_note(const record::LineParts& parts, const std::string& session, const SignerSettings* signer) {
    return signer != nullptr && !is_vouched_for(parts, session, signer->public_key);
}

std::optional<DirtyLine> examine_line(std::string_view line, const std::string& session, const SignerSettings* signer,
                                      redact::Redactor& redactor, bool& keeps_secrets) {
    const auto parts = record::split_line(line);
    auto found = parts ? record::find_replacements(*parts, redactor, kScrubbable) : std::nullopt;
    keeps_secrets |= found && found->leaves_secrets;
    const bool is_dirty = found ? !found->list.empty() || has_foreign_note(*parts, session, signer)
                                : record::mask_line(line, redactor, kScrubbable).has_value();
    if (!is_dirty) {
        return std::nullopt;
    }
    return DirtyLine{0, std::string(line), std::move(found).value_or(record::Replacements()).list};
}

/// The other files of a session's folder that can hold text: a run's reports, and logs that `restore` set aside.
std::vector<std::string> side_files(const Directory& folder) {
    std::vector<std::string> found = folder.list().value_or(std::vector<std::string>());
    std::erase_if(found, [&folder](const std::string& name) {
        return name == store::kLogFile || (!name.starts_with("report.") && !name.starts_with(store::kLogFile)) ||
               folder.stamp(name).size == 0;
    });
    return found;
}

Result<std::optional<std::string>> scrubbed_side_file(const Directory& folder, const std::string& name,
                                                      redact::Redactor& redactor) {
    ASSIGN_OR_RETURN(const std::string text, folder.read(name));
    return record::scrub_text(text, redactor, name.starts_with(store::kLogFile) ? kScrubbable : record::Secrets::All);
}

class SessionScrub {
public:
    SessionScrub(const Checkpointer& checkpointer, const std::string& session, redact::Redactor& redactor)
        : checkpointer_(checkpointer), store_(checkpointer.store()), session_(session), redactor_(redactor) {}

    Result<ScrubbedSession> run() {
        RETURN_IF_ERROR(choose_signer());
        if (!store_.log_stamp(session_).exists()) {
            RETURN_IF_ERROR(scrub_signers_copy());
            return ScrubbedSession{copy_.changed};
        }
        // Reading is the slow part, so it comes before the lock, for which a turn's end would have to wait.
        RETURN_IF_ERROR(find_dirty_lines());
        // The signer vouches only for records that it has.
        const Status sent = signer_ && !dirty_.empty() ? checkpointer_.sign_to_end(session_) : Status();
        ASSIGN_OR_RETURN(const auto locked,
                         store::LockedSession::open(store_, session_, IfMissing::Fail, kScrubLockTimeout));
        if (store_.log_stamp(session_).inode != inode_) {
            RETURN_IF_ERROR(find_dirty_lines());
        }
        RETURN_IF_ERROR(scrub_side_files(locked.folder()));
        RETURN_IF_ERROR(scrub_signers_copy());
        ASSIGN_OR_RETURN(const std::vector<Change> changes, changes_for_log());
        if (!changes.empty()) {
            // First, since nothing would lead to the caches after a crash once the log is clean.
            RETURN_IF_ERROR(store_.forget_cached(session_));
            RETURN_IF_ERROR(locked.rewrite_log(changes));
        }
        if (unvouched_ > 0) {
            return fail("the signer does not have {} of the records to scrub{}", unvouched_,
                        sent ? " yet" : ": " + sent.error().message);
        }
        return ScrubbedSession{std::max<std::uint64_t>(changes.size(), copy_.changed), keeps_secrets_};
    }

private:
    /// A session from before the machine had a signer stays under the key that signed it.
    Status choose_signer() {
        constexpr Millis kTimeout = 1500;
        if (!checkpointer_.signer()) {
            return {};
        }
        const SignerClient signer(*checkpointer_.signer(), geteuid());
        ASSIGN_OR_RETURN(const Statements known, signer.statements(session_, kTimeout));
        const auto local = Statement::read(Ledger(store_.root()).head(session_).value_or(""), Claim::Head);
        if (!known.head.empty() || !local || local->key == signer.settings().public_key) {
            signer_ = signer;
        }
        return {};
    }

    Status find_dirty_lines() {
        dirty_.clear();
        inode_ = store_.log_stamp(session_).inode;
        ASSIGN_OR_RETURN(const LogReader log, LogReader::open(store_, session_));
        std::uint64_t offset = 0;
        std::optional<Error> newer_format;
        RETURN_IF_ERROR(log.read_from(0, [&](std::string_view line, bool) {
            if (record::version_of(line) > record::kFormatVersion) {
                newer_format = record::parse_record(line).error();
            }
            if (auto dirty =
                    examine_line(line, session_, signer_ ? &signer_->settings() : nullptr, redactor_, keeps_secrets_)) {
                dirty->offset = offset;
                dirty_.push_back(*std::move(dirty));
            }
            offset += line.size() + 1;
            return true;
        }));
        return newer_format && !dirty_.empty() ? Failure(*newer_format) : Status();
    }

    Status scrub_side_files(const Directory& folder) {
        RETURN_IF_ERROR(folder.remove(store::kNextLogFile));
        for (const std::string& name : side_files(folder)) {
            ASSIGN_OR_RETURN(const auto scrubbed, scrubbed_side_file(folder, name, redactor_));
            if (scrubbed) {
                RETURN_IF_ERROR(folder.replace(name, *scrubbed, Durability::Synced));
            }
        }
        return {};
    }

    Status scrub_signers_copy() {
        if (signer_) {
            ASSIGN_OR_RETURN(copy_, scrub_copy(*signer_, session_, redactor_));
        }
        return {};
    }

    Result<std::vector<Change>> changes_for_log() {
        std::optional<StatementSigner> own;
        if (!signer_ && !dirty_.empty()) {
            ASSIGN_OR_RETURN(own, StatementSigner::open(store_.root(), Mode::Dev, IfMissing::Create));
        }
        std::vector<Change> changes;
        for (const DirtyLine& dirty : dirty_) {
            ASSIGN_OR_RETURN(auto line, own ? line_under_own_note(dirty, *own) : line_under_signers_note(dirty));
            if (line) {
                changes.push_back({dirty.offset, dirty.line.size(), *std::move(line)});
            }
        }
        return changes;
    }

    // A record that was tampered with loses its secret too, but gets no note that would make it verify again.

    Result<std::optional<std::string>> line_under_own_note(const DirtyLine& dirty, const StatementSigner& own) {
        const auto parts = record::split_line(dirty.line);
        if (dirty.replacements.empty() || !parts || !is_vouched_for(*parts, session_, own.public_key())) {
            return record::mask_line(dirty.line, redactor_, kScrubbable);
        }
        return scrubbed_line(*parts, dirty.replacements, session_, own);
    }

    Result<std::optional<std::string>> line_under_signers_note(const DirtyLine& dirty) {
        const auto parts = record::split_line(dirty.line);
        if (parts && parts->seq > copy_.last_seq) {
            ++unvouched_;
            return std::nullopt;
        }
        const auto theirs = parts ? copy_.lines.find(parts->seq) : copy_.lines.end();
        if (theirs != copy_.lines.end() && is_same_record(*parts, dirty, theirs->second)) {
            return theirs->second;
        }
        return record::mask_line(dirty.line, redactor_, kScrubbable);
    }

    bool is_same_record(const record::LineParts& ours, const DirtyLine& dirty, std::string_view copied) const {
        const auto theirs = record::split_line(copied);
        if (!theirs || ours.head != theirs->head || ours.hash != theirs->hash ||
            chain_commitment(ours) != chain_commitment(*theirs)) {
            return false;
        }
        return is_vouched_for(ours, session_, signer_->settings().public_key) ||
               record::apply_replacements(record::split_note(ours).body, dirty.replacements).value_or("") ==
                   record::split_note(*theirs).body;
    }

    const Checkpointer& checkpointer_;
    const store::Store& store_;
    const std::string& session_;
    redact::Redactor& redactor_;
    std::optional<SignerClient> signer_;  ///< if it is the one to vouch
    std::uint64_t inode_ = 0;             ///< of the log that `dirty_` is about
    std::vector<DirtyLine> dirty_;
    ScrubbedCopy copy_;
    std::uint64_t unvouched_ = 0;
    bool keeps_secrets_ = false;
};

bool side_files_need_scrub(const Directory& folder, redact::Redactor& redactor) {
    const std::vector<std::string> files = side_files(folder);
    return folder.stamp(store::kNextLogFile).exists() ||
           std::any_of(files.begin(), files.end(), [&](const std::string& name) {
               const auto scrubbed = scrubbed_side_file(folder, name, redactor);
               return !scrubbed || scrubbed->has_value();
           });
}

}  // namespace

Result<ScrubbedSession> scrub_session(const Checkpointer& checkpointer, const std::string& session,
                                      redact::Redactor& redactor) {
    correct_memory(checkpointer.store(), redactor);
    auto changed = SessionScrub(checkpointer, session, redactor).run();
    const bool was_pruned_meanwhile = !changed && changed.error().code == ENOENT && !checkpointer.signer() &&
                                      !checkpointer.store().log_stamp(session).exists();
    return was_pruned_meanwhile ? ScrubbedSession() : std::move(changed);
}

Result<Look> look_for_secrets(const Checkpointer& checkpointer, const std::string& session, redact::Redactor& redactor,
                              std::uint64_t offset, Millis deadline) {
    correct_memory(checkpointer.store(), redactor);
    const SignerSettings* signer = checkpointer.signer() ? &*checkpointer.signer() : nullptr;
    if (!checkpointer.store().log_stamp(session).exists()) {
        return Look{.needs_scrub = signer != nullptr};
    }
    ASSIGN_OR_RETURN(const Directory folder, checkpointer.store().session_folder(session, IfMissing::Fail));
    ASSIGN_OR_RETURN(const LogReader log, LogReader::open(checkpointer.store(), session));
    Look look{.needs_scrub = offset == 0 && side_files_need_scrub(folder, redactor)};
    RETURN_IF_ERROR(log.read_from(offset, [&](std::string_view line, bool) {
        look.needs_scrub = look.needs_scrub || examine_line(line, session, signer, redactor, look.keeps_secrets);
        offset += line.size() + 1;
        if (!look.needs_scrub && steady_now() >= deadline) {
            look.stopped_at = offset;
        }
        return !look.needs_scrub && !look.stopped_at;
    }));
    return look;
}

}  // namespace aftertrace::evidence

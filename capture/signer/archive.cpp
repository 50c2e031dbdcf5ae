#include "signer/archive.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "base/lines.h"
#include "base/text.h"
#include "evidence/log_reader.h"
#include "evidence/scrub_note.h"
#include "evidence/wire.h"
#include "record/record.h"
#include "store/locked_log.h"

namespace aftertrace::signer {
namespace {

using record::Kind;

/// A session's folder and files take room however short its log is.
constexpr std::uint64_t kSessionOverhead = 16 * 1024;
constexpr std::size_t kMaxLateStretches = 32;

/// Spots a turn's end that did not reach the signer when it happened: it is old, or the session has moved on.
class Lateness {
public:
    void see(const record::LineParts& parts) {
        const auto source = from_name<record::Source>(record::peek_head(parts.head, "source"));
        const auto kind = from_name<Kind>(record::peek_head(parts.head, "kind"));
        if (!source || !is_witnessed(*source)) {
            return;
        }
        if (kind == Kind::Prompt || kind == Kind::Stop || kind == Kind::SessionEnd) {
            late_through_ = last_end_;
        }
        if (kind == Kind::Stop || kind == Kind::SessionEnd || kind == Kind::RunEnd) {
            last_end_ = parts.seq;
            if (parse_rfc3339(record::peek_head(parts.head, "ts")).value_or(0) < now() - kMinute) {
                late_through_ = parts.seq;
            }
        }
    }

    void add_to(json::Array& stretches, std::uint64_t first) const {
        if (late_through_ == 0) {
            return;
        }
        if (stretches.size() < kMaxLateStretches) {
            stretches.emplace_back(json::Object{{"from", first}});
        }
        stretches.back().set("to", late_through_);
        stretches.back().set("ts", to_rfc3339(now()));
    }

private:
    std::uint64_t last_end_ = 0;
    std::uint64_t late_through_ = 0;
};

}  // namespace

Result<Archive> Archive::open(const std::string& path, const evidence::StatementSigner& statement_signer) {
    ASSIGN_OR_RETURN(store::Store store, store::Store::open(path, IfMissing::Create));
    ASSIGN_OR_RETURN(const auto sessions, store.session_ids());
    Archive archive(std::move(store), statement_signer);
    for (const std::string& session : sessions) {
        archive.used_ += archive.charge_for(session);
    }
    return archive;
}

std::uint64_t Archive::charge_for(const std::string& session) const {
    const FileStamp log = store_.log_stamp(session);
    return log.exists() ? log.size + kSessionOverhead : 0;
}

Result<Archive::Signed> Archive::last_signed(const std::string& session) const {
    ASSIGN_OR_RETURN(const std::string line, ledger().head(session));
    if (line.empty()) {
        return Signed{record::chain_start(session), {}, 0};
    }
    const auto head = evidence::Statement::read(line, evidence::Claim::Head);
    if (!head) {
        return fail("the signer's own head of {} {}", session, head.error().message);
    }
    return Signed{head->chain(), head->fields["late"].items(), head->time()};
}

Result<std::uint64_t> Archive::signed_size(const std::string& session, const record::ChainHead& chain) const {
    if (chain.seq == 0) {
        return 0;
    }
    ASSIGN_OR_RETURN(const auto log, evidence::LogReader::open(store_, session));
    return log.offset_after(chain);
}

Result<std::string> Archive::append(const std::string& session, std::string_view lines, std::uint64_t quota) {
    if (!lines.ends_with('\n')) {
        return fail("expected whole lines");
    }
    ASSIGN_OR_RETURN(Signed before, last_signed(session));
    record::ChainHead chain = before.chain;
    Lateness lateness;
    std::string kept_lines;
    for (const std::string_view line : split(lines.substr(0, lines.size() - 1), '\n')) {
        const auto parts = record::split_line(line);
        if (!parts || !evidence::extend(chain, *parts)) {
            return evidence::history_changed(before.chain.seq);
        }
        lateness.see(*parts);
        // A record that was scrubbed before it came here is taken as it comes, like any other new one.
        ASSIGN_OR_RETURN(const std::string vouched,
                         evidence::is_vouched_for(*parts, session, statement_signer_->public_key())
                             ? std::string(line)
                             : evidence::scrubbed_line(*parts, {}, session, *statement_signer_));
        kept_lines.append(vouched).push_back('\n');
    }
    if (used_ + lines.size() > quota) {
        return fail("the signer's quota for this user is used up; its administrator can prune or raise quota_mib");
    }

    ASSIGN_OR_RETURN(const std::uint64_t size, signed_size(session, before.chain));
    const std::uint64_t charged = charge_for(session);
    ASSIGN_OR_RETURN(const Directory folder, store_.session_folder(session, IfMissing::Create));
    ASSIGN_OR_RETURN(const Fd log, folder.open_file(store::kLogFile, O_WRONLY | O_APPEND | O_CREAT));
    const bool kept = ftruncate(log.get(), static_cast<off_t>(size)) == 0 && write_all(log.get(), kept_lines) &&
                      fsync(log.get()) == 0;
    const Status stored = kept ? Status() : fail_errno("keep", "the signer's copy");
    used_ = used_ - std::min(used_, charged) + charge_for(session);
    RETURN_IF_ERROR(stored);

    lateness.add_to(before.late, before.chain.seq + 1);
    std::string head = statement_signer_->head(session, chain, std::move(before.late));
    RETURN_IF_ERROR(ledger().put_head(session, head, Durability::Synced));
    return head;
}

Status Archive::scrub(const std::string& session, const json::Array& records) {
    std::map<std::uint64_t, std::vector<record::Replacement>> wanted;
    for (const json::Value& each : records) {
        for (const json::Value& item : each["replacements"].items()) {
            wanted[static_cast<std::uint64_t>(each["seq"].integer())].push_back(record::read_replacement(item));
        }
    }
    ASSIGN_OR_RETURN(const Signed last, last_signed(session));
    if (wanted.empty() || wanted.begin()->first == 0 || wanted.rbegin()->first > last.chain.seq) {
        return fail("refused: the signer has no such record to scrub");
    }
    ASSIGN_OR_RETURN(const auto locked, store::LockedSession::open(store_, session, IfMissing::Fail, kSecond));
    ASSIGN_OR_RETURN(const Fd log, store_.open_log(session));
    std::vector<store::LockedSession::Change> changes;
    Result<std::string> scrubbed;
    RETURN_IF_ERROR(for_each_line(log.get(), 0, [&](std::string_view line, std::uint64_t offset) {
        const auto parts = record::split_line(line);
        if (parts && wanted.contains(parts->seq)) {
            scrubbed = evidence::scrubbed_line(*parts, wanted[parts->seq], session, *statement_signer_);
            changes.push_back({offset, line.size(), scrubbed.value_or("")});
        }
        return scrubbed.has_value();
    }));
    RETURN_IF_ERROR(scrubbed);
    // The quota does not apply: a secret must be able to leave, and a value can be scrubbed only once.
    const std::uint64_t charged = charge_for(session);
    RETURN_IF_ERROR(store_.forget_cached(session));
    RETURN_IF_ERROR(locked.rewrite_log(changes));
    used_ = used_ - std::min(used_, charged) + charge_for(session);
    return {};
}

Result<std::string> Archive::read(const std::string& session, std::uint64_t offset) const {
    ASSIGN_OR_RETURN(const Signed last, last_signed(session));
    ASSIGN_OR_RETURN(const std::uint64_t size, signed_size(session, last.chain));
    std::string lines;
    if (offset >= size) {
        return lines;
    }
    ASSIGN_OR_RETURN(const Fd log, store_.open_log(session));
    RETURN_IF_ERROR(for_each_line(log.get(), offset, [&](std::string_view line, std::uint64_t) {
        lines.append(line).push_back('\n');
        return lines.size() < evidence::kBatchBytes && offset + lines.size() < size;
    }));
    return lines;
}

Result<std::string> Archive::note_prune(const std::string& session, std::uint32_t by) const {
    ASSIGN_OR_RETURN(const Signed last, last_signed(session));
    std::string note = statement_signer_->prune_note(session, last.chain, by);
    if (last.chain.seq > 0) {
        RETURN_IF_ERROR(ledger().put_prune_note(session, note));
    }
    return note;
}

Result<bool> Archive::prune(const std::string& session, Millis signed_before, std::uint32_t by) {
    ASSIGN_OR_RETURN(const Signed last, last_signed(session));
    if (last.chain.seq == 0 || last.time >= signed_before) {
        return false;
    }
    // The answers stay: they hold no content, and the user's own log may still need them.
    RETURN_IF_ERROR(note_prune(session, by));
    RETURN_IF_ERROR(ledger().remove_head(session));
    used_ -= std::min(used_, charge_for(session));
    RETURN_IF_ERROR(store_.remove_session(session));
    return true;
}

}  // namespace aftertrace::signer

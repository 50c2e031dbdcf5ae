#include "evidence/log_reader.h"

#include <unistd.h>

#include "base/lines.h"
#include "evidence/scrub_note.h"

namespace aftertrace::evidence {

Result<LogReader> LogReader::open(const store::Store& store, const std::string& session) {
    constexpr Millis kTimeout = 2 * kSecond;
    ASSIGN_OR_RETURN(Fd file, store.open_log(session));
    ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(file.get(), kTimeout));
    const std::uint64_t size = stamp_of(file.get()).size;
    return LogReader(std::move(file), size);
}

Status LogReader::read_from(std::uint64_t offset, const Visitor& visit) const {
    bool stopped = false;
    const auto within_size = [&](std::string_view line, std::uint64_t start) {
        if (start + line.size() >= size_) {
            return false;
        }
        stopped = !visit(line, true);
        return !stopped;
    };
    ASSIGN_OR_RETURN(const std::uint64_t rest, for_each_line(file_.get(), offset, within_size));
    if (!stopped && rest < size_) {
        ASSIGN_OR_RETURN(const std::string last, read_at(file_.get(), rest, size_ - rest));
        visit(last, false);
    }
    return {};
}

Result<std::uint64_t> LogReader::offset_after(const record::ChainHead& head) const {
    if (head.seq == 0) {
        return 0;
    }
    std::optional<std::uint64_t> found;
    RETURN_IF_ERROR(for_each_line_backwards(file_.get(), size_, [&](std::string_view line, std::uint64_t start) {
        const auto parts = record::split_line(line);
        if (parts && parts->seq == head.seq && parts->hash == head.hash) {
            found = start + line.size() + 1;
        }
        // After a prune, a log can begin with the next record.
        if (record::ChainHead chain = head; parts && start == 0 && extend(chain, *parts)) {
            found = 0;
        }
        return !parts || parts->seq > head.seq;
    }));
    if (!found) {
        return history_changed(head.seq);
    }
    return *found;
}

Result<std::optional<record::ChainHead>> LogReader::last_record() const {
    std::optional<record::ChainHead> last;
    RETURN_IF_ERROR(for_each_line_backwards(file_.get(), size_, [&](std::string_view line, std::uint64_t) {
        if (const auto parts = record::split_line(line)) {
            last = {parts->seq, parts->hash};
        }
        return !last;
    }));
    return last;
}

Status LogReader::sync() const {
    if (fdatasync(file_.get()) != 0) {
        return fail_errno("sync", store::kLogFile);
    }
    return {};
}

bool extend(record::ChainHead& chain, const record::LineParts& next) {
    if (next.seq != chain.seq + 1 || record::link_hash(chain.hash, chain_commitment(next), next.head) != next.hash) {
        return false;
    }
    chain = {next.seq, next.hash};
    return true;
}

Failure history_changed(std::uint64_t signed_seq) {
    return fail(
        "refusing to sign: the log does not extend the history that was signed through record {}; "
        "`aftertrace verify` says where it differs",
        signed_seq);
}

}  // namespace aftertrace::evidence

#include "ingest/transcript_copy.h"

#include <fcntl.h>

namespace aftertrace::ingest {
namespace {

/// Not the log's own lock, which the agent's next call must never wait for.
constexpr const char* kCopyLockFile = "copy.lock";

}  // namespace

TranscriptCopy::TranscriptCopy(const store::Store& store, const std::string& session,
                               const clients::TranscriptFiles& files, record::Source source)
    : store_(&store),
      session_(session),
      files_(files),
      source_(source),
      reader_(store, session, files, source),
      log_(store.log_stamp(session)) {}

void TranscriptCopy::start_again() {
    log_ = store_->log_stamp(session_);
    reader_ = TranscriptReader(*store_, session_, files_, source_);
    kept_.clear();
    all_read_ = false;
}

std::optional<std::vector<record::Draft>> TranscriptCopy::read_batch() {
    while (!all_read_) {
        auto batch = reader_.next_batch();
        all_read_ = !batch;
        // A cursor alone is no reason to make a session, or to change one whose transcript was only rewritten.
        if (batch && (!batch->empty() || (log_.exists() && !reader_.is_rereading()))) {
            batch->push_back(reader_.cursor());
            return batch;
        }
    }
    return std::nullopt;
}

void TranscriptCopy::read_ahead(const std::function<bool(const std::vector<record::Draft>&)>& preview) {
    bool keeping = true;
    while (auto batch = read_batch()) {
        keeping = preview(*batch) && keeping;
        if (keeping) {
            kept_.push_back(*std::move(batch));
        }
    }
    if (!keeping) {
        start_again();
    }
}

Result<Copied> TranscriptCopy::write(store::Writer& writer, Millis timeout) {
    const Millis deadline = steady_now() + timeout;
    const auto has_batch = [this] {
        if (auto batch = kept_.empty() ? read_batch() : std::nullopt) {
            kept_.push_back(*std::move(batch));
        }
        return !kept_.empty();
    };
    if (!has_batch()) {
        return Copied{0, reader_.bad_lines(), reader_.unreadable_files()};
    }
    ASSIGN_OR_RETURN(const Directory folder, store_->session_folder(session_, IfMissing::Create));
    ASSIGN_OR_RETURN(const Fd lock_file, folder.open_file(kCopyLockFile, O_RDONLY | O_CREAT));
    ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(lock_file.get(), timeout));
    if (store_->log_stamp(session_) != log_) {
        start_again();
    }
    Copied copied;
    for (bool in_time = true; in_time && has_batch(); in_time = steady_now() < deadline) {
        copied.records += kept_.front().size() - 1;
        RETURN_IF_ERROR(writer.append(session_, writer.prepare(std::move(kept_.front()))));
        kept_.pop_front();
    }
    copied.bad_lines = reader_.bad_lines();
    copied.unreadable_files = reader_.unreadable_files();
    return copied;
}

}  // namespace aftertrace::ingest

#include "ingest/transcript_copy.h"

#include <fcntl.h>

#include <utility>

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
    known_files_ = {};
    scanned_.clear();
    unscanned_.reset();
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

void TranscriptCopy::read_ahead(store::Writer& writer, std::atomic<std::int64_t>& room) {
    bool keeping = true;
    std::int64_t taken = 0;
    while (auto batch = read_batch()) {
        keeping = keeping && room > 0;
        ScannedBatch scanned;
        for (record::Draft& draft : *batch) {
            known_files_.shorten(draft);
            if (keeping) {
                scanned.drafts.add(draft);
            }
            const std::string call = draft.head.call;
            // A cursor holds no text, and is left to be redacted in the usual way.
            const bool is_clean = draft.head.kind != record::Kind::Cursor && !writer.learn(std::move(draft));
            known_files_.settle(call, !is_clean);
            scanned.is_clean.push_back(is_clean);
        }
        if (keeping) {
            const auto bytes = static_cast<std::int64_t>(scanned.drafts.close());
            taken += bytes;
            room -= bytes;
            scanned_.push_back(std::move(scanned));
        }
    }
    known_files_ = {};
    if (!keeping) {
        start_again();
        room += taken;
    }
}

bool TranscriptCopy::has_batch() {
    if (scanned_.empty() && !unscanned_) {
        unscanned_ = read_batch();
    }
    return !scanned_.empty() || unscanned_;
}

std::vector<record::Entry> TranscriptCopy::prepare_batch(store::Writer& writer, const Trim& trim) {
    const bool was_scanned = !unscanned_;
    std::vector<record::Draft> drafts =
        was_scanned ? scanned_.front().drafts.unpack() : *std::exchange(unscanned_, std::nullopt);
    std::vector<record::Entry> entries;
    entries.reserve(drafts.size());
    for (record::Draft& draft : drafts) {
        if (!was_scanned) {
            known_files_.shorten(draft);
        }
        if (trim) {
            trim(draft);
        }
        const bool is_clean = was_scanned && scanned_.front().is_clean[entries.size()];
        if (is_clean) {
            repeated_reads_.shorten(draft);
        }
        const record::Entry& entry = entries.emplace_back(writer.prepare(std::move(draft), is_clean));
        known_files_.settle(entry.head().call, !entry.secrets().empty());
        repeated_reads_.settle(entry.head().call, !entry.secrets().empty());
    }
    if (was_scanned) {
        scanned_.pop_front();
    }
    return entries;
}

Result<Copied> TranscriptCopy::write(store::Writer& writer, Millis timeout, const Trim& trim) {
    const Millis deadline = steady_now() + timeout;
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
        const std::vector<record::Entry> entries = prepare_batch(writer, trim);
        copied.records += entries.size() - 1;
        RETURN_IF_ERROR(writer.append(session_, entries));
    }
    repeated_reads_ = {};
    copied.bad_lines = reader_.bad_lines();
    copied.unreadable_files = reader_.unreadable_files();
    return copied;
}

}  // namespace aftertrace::ingest

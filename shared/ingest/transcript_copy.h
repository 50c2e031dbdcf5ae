#pragma once

#include <atomic>
#include <deque>
#include <functional>

#include "ingest/earlier_file.h"
#include "ingest/packed_drafts.h"
#include "ingest/repeated_reads.h"
#include "ingest/transcript_reader.h"

namespace aftertrace::ingest {

struct Copied {
    std::uint64_t records = 0;
    std::uint64_t bad_lines = 0;
    std::vector<std::string> unreadable_files;
};

/// Appends what is new in a transcript to its session's log. The store must outlive it.
class TranscriptCopy {
public:
    TranscriptCopy(const store::Store& store, const std::string& session, const clients::TranscriptFiles& files,
                   record::Source source);

    /// Learns the secrets of all that would be written. While `room` lasts, which is in bytes, the drafts are kept, so
    /// that write() need neither parse nor scan them again.
    void read_ahead(store::Writer& writer, std::atomic<std::int64_t>& room);

    /// May take something out of a draft, just before it is redacted.
    using Trim = std::function<void(record::Draft&)>;

    /// It stops early, to go on next time, once `timeout` has run out.
    Result<Copied> write(store::Writer& writer, Millis timeout, const Trim& trim = {});

private:
    struct ScannedBatch {
        PackedDrafts drafts;
        std::vector<bool> is_clean;
    };

    bool has_batch();
    std::vector<record::Entry> prepare_batch(store::Writer& writer, const Trim& trim);
    /// Ends in its cursor.
    std::optional<std::vector<record::Draft>> read_batch();
    void start_again();

    const store::Store* store_;
    std::string session_;
    clients::TranscriptFiles files_;
    record::Source source_;
    TranscriptReader reader_;
    FileStamp log_;  ///< as it was when reading began
    KnownFiles known_files_;
    RepeatedReads repeated_reads_;
    std::deque<ScannedBatch> scanned_;
    std::optional<std::vector<record::Draft>> unscanned_;
    bool all_read_ = false;
};

}  // namespace aftertrace::ingest

#pragma once

#include <deque>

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

    /// Shows `preview` all that would be written, a batch at a time. For as long as it returns true the batches are
    /// kept, so that write() need not parse them again.
    void read_ahead(const std::function<bool(const std::vector<record::Draft>&)>& preview);

    /// It stops early, to go on next time, once `timeout` has run out.
    Result<Copied> write(store::Writer& writer, Millis timeout);

private:
    /// Ends in its cursor.
    std::optional<std::vector<record::Draft>> read_batch();
    void start_again();

    const store::Store* store_;
    std::string session_;
    clients::TranscriptFiles files_;
    record::Source source_;
    TranscriptReader reader_;
    FileStamp log_;  ///< as it was when reading began
    std::deque<std::vector<record::Draft>> kept_;
    bool all_read_ = false;
};

}  // namespace aftertrace::ingest

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clients/client.h"
#include "store/writer.h"

namespace aftertrace::ingest {

/// Reads what a session's transcript holds beyond its log. The log's last cursor record says where to go on from.
/// Inputs and outputs that a hook recorded already are left out.
class TranscriptReader {
public:
    /// The store must outlive it. `session` is the id in the store.
    TranscriptReader(const store::Store& store, std::string session, clients::TranscriptFiles files,
                     record::Source source);

    /// The drafts of the next few megabytes; nothing once it has caught up. It can be asked again later.
    std::optional<std::vector<record::Draft>> next_batch();

    /// The record that lets a later reader go on from here.
    record::Draft cursor() const;

    /// Whether the last batch went over lines that were read before, because a file had been rewritten.
    bool is_rereading() const { return rereading_; }
    std::uint64_t bad_lines() const { return bad_lines_; }

private:
    struct Position {
        std::uint64_t offset = 0;
        std::string check;  ///< a digest of the bytes before the offset
        Millis last_time = 0;
        std::unique_ptr<clients::TranscriptParser> parser;
    };

    void resume_from_log();
    void restore(const json::Value& cursor);
    void recall_copied_records();
    std::uint64_t read_file(const std::string& name, std::uint64_t budget, std::vector<record::Draft>& drafts);
    bool is_new(record::Draft& draft) const;

    const store::Store* store_;
    std::string session_;
    clients::TranscriptFiles files_;
    record::Source source_;
    std::map<std::string, Position> positions_;  ///< by path from the main file's folder; empty for the main file
    std::set<std::string, std::less<>> live_calls_;
    std::set<std::string, std::less<>> live_results_;
    std::set<std::string> copied_;
    Millis opened_ = 0;
    std::uint64_t earlier_bad_lines_ = 0;
    std::uint64_t bad_lines_ = 0;
    bool resumed_ = false;
    bool rereading_ = false;
};

}  // namespace aftertrace::ingest

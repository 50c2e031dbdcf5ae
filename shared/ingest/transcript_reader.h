#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "clients/client.h"
#include "ingest/copied_records.h"
#include "store/writer.h"

namespace aftertrace::ingest {

/// Reads what a session's transcript holds beyond its log. The log's cursor records say where to go on from.
/// Inputs and outputs that a hook recorded already are left out.
class TranscriptReader {
public:
    /// The store must outlive it. `session` is the id in the store.
    TranscriptReader(const store::Store& store, std::string session, clients::TranscriptFiles files,
                     record::Source source);

    /// The drafts of the next few megabytes; nothing once it has caught up. It can be asked again later.
    std::optional<std::vector<record::Draft>> next_batch();

    /// The record that lets a later reader go on from here. It builds on the cursors that were taken before it.
    record::Draft cursor();

    /// Whether the last batch went over lines that were read before, and so needs no cursor unless it adds something.
    bool is_rereading() const;
    /// Those that no earlier reader counted.
    std::uint64_t bad_lines() const { return all_bad_lines() - std::min(all_bad_lines(), earlier_bad_lines_); }
    /// The files that have lines, of which none can be read.
    const std::vector<std::string>& unreadable_files() const { return unreadable_files_; }

private:
    struct Position {
        std::uint64_t offset = 0;
        std::uint64_t again = 0;  ///< a new parser is first shown the lines from here to the offset
        std::string check;        ///< a digest of the bytes before the offset
        Millis last_time = 0;
        json::Value state;
        Fd file;                ///< kept between batches, since opening may unpack it
        FileStamp read_to_end;  ///< the file as it was when it had no more
        bool moved = false;     ///< since the last cursor
        std::unique_ptr<clients::TranscriptParser> parser;
        std::deque<std::uint64_t> line_starts;  ///< of the lines that the parser would need again
    };

    void resume_from_log();
    void note_recent_record(std::string_view line);
    void restore(const json::Value& cursor);
    void recall_copied_records();
    void list_files();
    std::uint64_t read_file(const std::string& name, std::uint64_t budget, std::vector<record::Draft>& drafts);
    void start_parser(const std::string& name, const std::string& path, int file);
    static bool read_line(Position& position, std::string_view line, std::uint64_t offset,
                          std::vector<record::Draft>& drafts);
    void describe_workspace(std::vector<record::Draft>& drafts) const;
    std::uint64_t all_bad_lines() const;

    const store::Store* store_;
    std::string session_;
    clients::TranscriptFiles files_;
    record::Source source_;
    std::map<std::string, Position> positions_;  ///< by path from the main file's folder; empty for the main file
    CopiedRecords copied_;
    std::vector<std::string> unreadable_files_;
    Millis opened_ = 0;
    std::int64_t reading_ = 0;  ///< the oldest way of reading that any part of the log was copied with
    std::uint64_t bytes_since_whole_cursor_ = 0;
    std::uint64_t earlier_bad_lines_ = 0;
    std::uint64_t bad_lines_ = 0;
    bool resumed_ = false;
    bool has_cursor_ = false;
    bool rereading_ = false;
    bool upgrading_ = false;
};

}  // namespace aftertrace::ingest

#include "ingest/transcript_reader.h"

#include <algorithm>
#include <utility>

#include "base/environment.h"
#include "base/lines.h"
#include "base/path.h"
#include "base/text.h"
#include "ingest/call_pairing.h"
#include "ingest/workspace.h"
#include "json/parse.h"

namespace aftertrace::ingest {
namespace {

using record::Draft;
using record::Kind;

constexpr std::uint64_t kBatchBytes = 2 * 1024 * 1024;

/// Raise this when the parsers learn to tell more from the same lines. `import` then reads each transcript once more,
/// and adds what the log lacks.
constexpr std::int64_t kReading = 2;

/// A cursor lists only the files that moved, until the log has grown by this much for each file. So cursors take a
/// fixed share of the log, and a reader looks back a bounded way for the last whole one.
constexpr std::uint64_t kLogBytesForEachFile = 1536;

std::string check_before(int file, std::uint64_t offset) {
    const std::uint64_t length = std::min<std::uint64_t>(offset, 1024);
    const crypto::Digest digest = crypto::hash({read_at(file, offset - length, length).value_or("")});
    return to_hex(std::span(digest).first(4));
}

}  // namespace

TranscriptReader::TranscriptReader(const store::Store& store, std::string session, clients::TranscriptFiles files,
                                   record::Source source)
    : store_(&store), session_(std::move(session)), files_(std::move(files)), source_(source), reading_(kReading) {}

void TranscriptReader::resume_from_log() {
    const auto log = store_->open_log(session_);
    if (!log) {
        return;
    }
    const std::uint64_t size = stamp_of(log->get()).size;
    (void)for_each_line_backwards(log->get(), size, [&](std::string_view line, std::uint64_t offset) {
        if (record::peek_head(line, "kind") != name_of(Kind::Cursor)) {
            if (!has_cursor_) {
                note_recent_record(line);
            }
            return true;
        }
        const auto cursor = record::parse_record(line);
        if (cursor) {
            restore(cursor->body);
            bytes_since_whole_cursor_ = size - offset;
        }
        return !cursor || cursor->body["partial"].is_true();
    });
    // Some sessions never had more than their subagents' files.
    const bool has_lost_main = positions_[""].offset > 0 && !stamp_of(files_.main).exists();
    // Only an import has the time for it.
    if (reading_ < kReading && source_ == record::Source::Import && !has_lost_main) {
        for (auto& [name, position] : positions_) {
            position = {.moved = true};
        }
        upgrading_ = true;
        recall_copied_records();
    }
}

void TranscriptReader::note_recent_record(std::string_view line) {
    const auto parts = record::split_line(line);
    if (!parts) {
        return;
    }
    const auto kind = from_name<Kind>(record::peek_head(line, "kind"));
    const std::string_view repeat_event = files_.client->profile().repeat_event;
    if (kind == Kind::Call) {
        copied_.note_live_call(record::peek_head(line, "call"));
    } else if (kind == Kind::Result && (repeat_event.empty() || !contains(parts->body.substr(0, 32), repeat_event))) {
        copied_.note_live_result(record::peek_head(line, "call"));
    } else if (kind == Kind::AgentStart) {
        for (std::string& path : files_.client->possible_agent_files(files_.main, record::peek_head(line, "agent"))) {
            if (stamp_of(path).exists()) {
                files_.agents_beside.push_back(std::move(path));
            }
        }
    }
}

/// Give it the cursors latest first.
void TranscriptReader::restore(const json::Value& cursor) {
    if (!std::exchange(has_cursor_, true)) {
        opened_ = parse_rfc3339(cursor["opened"].string()).value_or(0);
        earlier_bad_lines_ = static_cast<std::uint64_t>(cursor["bad_lines"].integer());
        reading_ = std::max<std::int64_t>(cursor["reading"].integer(), 1);
    }
    for (const json::Value& file : cursor["files"].items()) {
        const auto offset = static_cast<std::uint64_t>(file["offset"].integer());
        positions_.try_emplace(
            std::string(file["path"].string()),
            Position{.offset = offset,
                     .again = file.has("again") ? static_cast<std::uint64_t>(file["again"].integer()) : offset,
                     .check = std::string(file["check"].string()),
                     .last_time = parse_rfc3339(file["ts"].string()).value_or(0),
                     .state = file["state"]});
    }
}

void TranscriptReader::recall_copied_records() {
    rereading_ = true;
    if (const auto log = store_->open_log(session_)) {
        (void)for_each_line(log->get(), 0, [this](std::string_view line, std::uint64_t /*offset*/) {
            if (const auto stored = record::parse_record(line)) {
                const auto meant = files_.client->reclassified(*stored);
                copied_.note(meant ? *meant : *stored);
            }
            return true;
        });
    }
}

void TranscriptReader::list_files() {
    positions_[""];
    for (const auto& paths : {files_.client->agent_files(files_.main), files_.agents_beside}) {
        for (const std::string& path : paths) {
            positions_[std::string(relative_to(path, parent_of(files_.main)))];
        }
    }
}

std::optional<std::vector<Draft>> TranscriptReader::next_batch() {
    if (!resumed_) {
        if (files_.agents_beside.empty() && !stamp_of(files_.main).exists() &&
            files_.client->agent_files(files_.main).empty()) {
            return std::nullopt;
        }
        resume_from_log();
        resumed_ = true;
    }
    list_files();
    const bool from_start = positions_[""].offset == 0;
    std::vector<Draft> read;
    std::uint64_t bytes = 0;
    for (auto file = positions_.begin(); file != positions_.end() && bytes < kBatchBytes; ++file) {
        bytes += read_file(file->first, kBatchBytes - bytes, read);
    }
    const bool ends_upgrade = upgrading_ && reading_ < kReading && bytes < kBatchBytes;
    if (bytes == 0 && !ends_upgrade) {
        return std::nullopt;
    }
    reading_ = ends_upgrade ? kReading : reading_;
    if (from_start && source_ == record::Source::Import) {
        describe_workspace(read);
    }
    std::vector<Draft> added;
    added.reserve(read.size());
    const Millis pruned_until = store_->pruned_until(session_);
    for (Draft& draft : read) {
        if (copied_.trim(draft) && (pruned_until == 0 || draft.head.time > pruned_until)) {
            draft.head.client = clients::stored_id(*files_.client);
            add_input_digest(draft, *files_.client, *store_);
            added.push_back(std::move(draft));
        }
    }
    return added;
}

/// A hook notes this as the session begins. It goes first, since paths are judged by it.
void TranscriptReader::describe_workspace(std::vector<Draft>& drafts) const {
    const auto first = std::ranges::find_if(drafts, [](const Draft& draft) { return draft.body.has("cwd"); });
    if (first == drafts.end()) {
        return;
    }
    json::Value workspace = workspace_at(std::string(first->body["cwd"].string()), Locations::from_environment().home);
    // The folder may be on another branch by now.
    workspace.take("branch");
    Draft about{.head = {.kind = Kind::About, .source = source_, .time = first->head.time},
                .body = json::Object{
                    {"line", "workspace"}, {"transcript_path", files_.main}, {"workspace", std::move(workspace)}}};
    drafts.insert(drafts.begin(), std::move(about));
}

bool TranscriptReader::read_line(Position& position, std::string_view line, std::uint64_t offset,
                                 std::vector<Draft>& drafts) {
    const bool readable = position.parser->read(line, drafts);
    position.line_starts.push_back(offset);
    while (position.line_starts.size() > position.parser->lines_needed_again()) {
        position.line_starts.pop_front();
    }
    return readable;
}

void TranscriptReader::start_parser(const std::string& name, const std::string& path, int file) {
    Position& position = positions_[name];
    position.parser = files_.client->parser(
        {files_.session, path, name.empty(), position.offset == 0, source_, position.last_time, position.state});
    if (position.again >= position.offset) {
        return;
    }
    std::vector<Draft> copied_before;
    (void)for_each_line(file, position.again, [&](std::string_view line, std::uint64_t offset) {
        if (offset < position.offset) {
            read_line(position, line, offset, copied_before);
            copied_before.clear();
        }
        return offset < position.offset;
    });
    position.parser->flush(copied_before);
}

std::uint64_t TranscriptReader::read_file(const std::string& name, std::uint64_t budget, std::vector<Draft>& drafts) {
    const std::string path = name.empty() ? files_.main : resolve_path(parent_of(files_.main), name);
    Position& position = positions_[name];
    // A long session has many subagents, and nearly all of them are done.
    const FileStamp stamp = stamp_of(path);
    if (stamp == position.read_to_end || (!name.empty() && position.offset > 0 && stamp.size == position.offset)) {
        return 0;
    }
    const bool is_kept = position.file.get() >= 0;
    Result<Fd> file = is_kept ? std::move(position.file) : files_.client->open_transcript(path);
    if (!file) {
        return 0;
    }
    const std::uint64_t size = stamp_of(file->get()).size;
    if (position.offset > 0 &&
        (size < position.offset || check_before(file->get(), position.offset) != position.check)) {
        position = {};
        recall_copied_records();
    }
    position.read_to_end = is_kept ? FileStamp() : stamp;
    const std::uint64_t start = position.offset;
    if (size == start) {
        return 0;
    }
    if (!position.parser) {
        start_parser(name, path, file->get());
    }
    bool any_readable = false;
    const auto take = [&](std::string_view line, std::uint64_t offset) {
        if (offset - start >= budget) {
            return false;
        }
        const bool readable = read_line(position, line, offset, drafts);
        any_readable = any_readable || (readable && !trim(line).empty());
        bad_lines_ += readable ? 0U : 1U;
        return true;
    };
    position.offset = for_each_line(file->get(), start, take).value_or(start);
    if (position.offset - start < budget && position.offset < size) {
        // A last line without its newline is either whole or still being written.
        const std::string last = read_at(file->get(), position.offset, size - position.offset).value_or("");
        if (json::parse_repairing(last) && take(last, position.offset)) {
            position.offset += last.size();
        }
    }
    if (start == 0 && !any_readable && std::ranges::find(unreadable_files_, path) == unreadable_files_.end()) {
        unreadable_files_.push_back(path);
    }
    clients::TranscriptParser& parser = *position.parser;
    parser.flush(drafts);
    position.again = position.line_starts.empty() ? position.offset : position.line_starts.front();
    position.check = check_before(file->get(), position.offset);
    position.last_time = parser.last_time();
    position.state = parser.state();
    position.moved = true;
    if (position.offset - start >= budget) {
        position.file = *std::move(file);
        position.read_to_end = {};
    }
    if (start == 0 && name.empty() && opened_ == 0) {
        opened_ = parser.first_time();
    }
    return position.offset - start;
}

std::uint64_t TranscriptReader::all_bad_lines() const {
    if (upgrading_) {
        return bad_lines_;
    }
    return rereading_ ? std::max(earlier_bad_lines_, bad_lines_) : earlier_bad_lines_ + bad_lines_;
}

bool TranscriptReader::is_rereading() const {
    const bool has_upgraded = upgrading_ && reading_ == kReading;
    return rereading_ && !has_upgraded;
}

Draft TranscriptReader::cursor() {
    const bool is_due = !has_cursor_ || bytes_since_whole_cursor_ >= kLogBytesForEachFile * positions_.size();
    json::Array files;
    for (auto& [name, position] : positions_) {
        if (!std::exchange(position.moved, false) && !is_due) {
            continue;
        }
        json::Value& file = files.emplace_back(json::Object{{"path", name},
                                                            {"offset", position.offset},
                                                            {"check", position.check},
                                                            {"ts", to_rfc3339(position.last_time)}});
        if (position.again < position.offset) {
            file.set("again", position.again);
        }
        if (!position.state.is_null()) {
            file.set("state", position.state);
        }
    }
    has_cursor_ = true;
    bytes_since_whole_cursor_ = is_due ? 0 : bytes_since_whole_cursor_;
    const bool is_partial = files.size() < positions_.size();
    Draft cursor{.head = {.kind = Kind::Cursor, .source = source_, .client = clients::stored_id(*files_.client)},
                 .body = json::Object{{"transcript_path", files_.main},
                                      {"opened", to_rfc3339(opened_)},
                                      {"bad_lines", all_bad_lines()},
                                      {"reading", reading_},
                                      {"files", std::move(files)}}};
    if (is_partial) {
        cursor.body.set("partial", true);
    }
    return cursor;
}

}  // namespace aftertrace::ingest

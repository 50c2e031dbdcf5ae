#include "ingest/transcript_reader.h"

#include <algorithm>

#include "base/lines.h"
#include "base/path.h"
#include "base/text.h"
#include "json/parse.h"

namespace aftertrace::ingest {
namespace {

using record::Draft;
using record::Kind;

constexpr std::uint64_t kBatchBytes = 2 * 1024 * 1024;

std::string check_before(int file, std::uint64_t offset) {
    const std::uint64_t length = std::min<std::uint64_t>(offset, 1024);
    const crypto::Digest digest = crypto::hash({read_at(file, offset - length, length).value_or("")});
    return to_hex(std::span(digest).first(4));
}

/// What makes a copied record the same as another, however often its line is read.
std::string identity_of(const record::Head& head, const json::Value& body) {
    const std::string line = body.has("line") ? std::string(body["line"].string()) : std::to_string(head.time);
    return fmt::format("{} {} {} {}", name_of(head.kind), head.agent, head.call, line);
}

}  // namespace

TranscriptReader::TranscriptReader(const store::Store& store, std::string session, clients::TranscriptFiles files,
                                   record::Source source)
    : store_(&store), session_(std::move(session)), files_(std::move(files)), source_(source) {}

void TranscriptReader::resume_from_log() {
    const auto log = store_->open_log(session_);
    if (!log) {
        return;
    }
    const std::string_view repeat_event = files_.client->profile().repeat_event;
    (void)for_each_line_backwards(log->get(), stamp_of(log->get()).size, [&](std::string_view line, std::uint64_t) {
        const auto kind = from_name<Kind>(record::peek_head(line, "kind"));
        if (kind == Kind::Cursor) {
            const auto cursor = record::parse_record(line);
            restore(cursor ? cursor->body : json::Value());
            return !cursor;
        }
        const auto parts = record::split_line(line);
        if (!parts) {
            return true;
        }
        if (kind == Kind::Call) {
            live_calls_.emplace(record::peek_head(line, "call"));
        } else if (kind == Kind::Result &&
                   (repeat_event.empty() || !contains(parts->body.substr(0, 32), repeat_event))) {
            live_results_.emplace(record::peek_head(line, "call"));
        } else if (kind == Kind::AgentStart) {
            for (std::string& path :
                 files_.client->possible_agent_files(files_.main, record::peek_head(line, "agent"))) {
                if (stamp_of(path).exists()) {
                    files_.agents_beside.push_back(std::move(path));
                }
            }
        }
        return true;
    });
}

void TranscriptReader::restore(const json::Value& cursor) {
    opened_ = parse_rfc3339(cursor["opened"].string()).value_or(0);
    earlier_bad_lines_ = static_cast<std::uint64_t>(cursor["bad_lines"].integer());
    for (const json::Value& file : cursor["files"].items()) {
        positions_[std::string(file["path"].string())] = {
            .offset = static_cast<std::uint64_t>(file["offset"].integer()),
            .check = std::string(file["check"].string()),
            .last_time = parse_rfc3339(file["ts"].string()).value_or(0)};
    }
}

void TranscriptReader::recall_copied_records() {
    rereading_ = true;
    if (const auto log = store_->open_log(session_)) {
        (void)for_each_line(log->get(), 0, [this](std::string_view line, std::uint64_t /*offset*/) {
            const auto record = record::parse_record(line);
            if (record && record->head.kind == Kind::Call) {
                live_calls_.insert(record->head.call);
            } else if (record && !is_witnessed(record->head.source)) {
                copied_.insert(identity_of(record->head, record->body));
            }
            return true;
        });
    }
}

std::optional<std::vector<Draft>> TranscriptReader::next_batch() {
    const std::vector<std::string> nested = files_.client->agent_files(files_.main);
    if (!resumed_) {
        if (nested.empty() && files_.agents_beside.empty() && !stamp_of(files_.main).exists()) {
            return std::nullopt;
        }
        resume_from_log();
        resumed_ = true;
    }
    positions_[""];
    for (const auto* paths : {&nested, &std::as_const(files_.agents_beside)}) {
        for (const std::string& path : *paths) {
            positions_[std::string(relative_to(path, parent_of(files_.main)))];
        }
    }
    std::vector<Draft> read;
    std::uint64_t bytes = 0;
    for (auto file = positions_.begin(); file != positions_.end() && bytes < kBatchBytes; ++file) {
        bytes += read_file(file->first, kBatchBytes - bytes, read);
    }
    if (bytes == 0) {
        return std::nullopt;
    }
    std::vector<Draft> added;
    added.reserve(read.size());
    const Millis pruned_until = store_->pruned_until(session_);
    for (Draft& draft : read) {
        if (is_new(draft) && (pruned_until == 0 || draft.head.time > pruned_until)) {
            draft.head.client = clients::stored_id(*files_.client);
            added.push_back(std::move(draft));
        }
    }
    return added;
}

std::uint64_t TranscriptReader::read_file(const std::string& name, std::uint64_t budget, std::vector<Draft>& drafts) {
    const std::string path = name.empty() ? files_.main : resolve_path(parent_of(files_.main), name);
    const auto file = open_regular_file(path);
    if (!file) {
        return 0;
    }
    Position& position = positions_[name];
    const std::uint64_t size = stamp_of(file->get()).size;
    if (position.offset > 0 &&
        (size < position.offset || check_before(file->get(), position.offset) != position.check)) {
        position = {};
        recall_copied_records();
    }
    const std::uint64_t start = position.offset;
    if (size == start) {
        return 0;
    }
    if (!position.parser) {
        position.parser =
            files_.client->parser({files_.session, path, name.empty(), start == 0, source_, position.last_time});
    }
    clients::TranscriptParser& parser = *position.parser;

    position.offset = for_each_line(file->get(), start, [&](std::string_view line, std::uint64_t offset) {
                          const bool wanted = offset - start < budget;
                          bad_lines_ += wanted && !parser.read(line, drafts) ? 1U : 0U;
                          return wanted;
                      }).value_or(start);
    if (position.offset - start < budget && position.offset < size) {
        // A last line without its newline is either whole or still being written.
        const std::string last = read_at(file->get(), position.offset, size - position.offset).value_or("");
        if (json::parse_repairing(last) && parser.read(last, drafts)) {
            position.offset += last.size();
        }
    }
    parser.flush(drafts);
    position.check = check_before(file->get(), position.offset);
    position.last_time = parser.last_time();
    if (start == 0 && name.empty() && opened_ == 0) {
        opened_ = parser.first_time();
    }
    return position.offset - start;
}

bool TranscriptReader::is_new(Draft& draft) const {
    if (draft.head.kind == Kind::Result && live_results_.contains(draft.head.call)) {
        draft.body.take("output");
        draft.body.take("cwd");
    }
    return !(draft.head.kind == Kind::Call && live_calls_.contains(draft.head.call)) &&
           (copied_.empty() || !copied_.contains(identity_of(draft.head, draft.body)));
}

Draft TranscriptReader::cursor() const {
    json::Array files;
    for (const auto& [name, position] : positions_) {
        files.emplace_back(json::Object{{"path", name},
                                        {"offset", position.offset},
                                        {"check", position.check},
                                        {"ts", to_rfc3339(position.last_time)}});
    }
    return {.head = {.kind = Kind::Cursor, .source = source_, .client = clients::stored_id(*files_.client)},
            .body = json::Object{
                {"transcript_path", files_.main},
                {"opened", to_rfc3339(opened_)},
                {"bad_lines", rereading_ ? std::max(earlier_bad_lines_, bad_lines_) : earlier_bad_lines_ + bad_lines_},
                {"files", std::move(files)}}};
}

}  // namespace aftertrace::ingest

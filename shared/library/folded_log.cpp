#include "library/folded_log.h"

#include <cerrno>
#include <future>
#include <vector>

#include "base/lines.h"
#include "record/chain.h"

namespace aftertrace::library {
namespace {

constexpr std::uint64_t kBytesBetweenQuestions = 512 * 1024;
constexpr std::uint64_t kBatchBytes = 230 * 1024;
/// With more than this to read, a second thread parses while the first analyses.
constexpr std::uint64_t kBytesWorthAThread = 4 * 1024 * 1024;

struct ParsedLine {
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
    bool is_torn = false;  ///< if it is no record, it is the start of one
    std::optional<std::string> masked;
    Result<record::Record> record;
};

struct LineBatch {
    std::vector<ParsedLine> lines;  ///< without the empty ones
    Result<std::uint64_t> end;
    bool is_last = true;
};

std::string bytes_before(int log, std::uint64_t offset) {
    const std::uint64_t length = std::min<std::uint64_t>(offset, 80);
    return read_at(log, offset - length, length).value_or("");
}

/// What a writer leaves if it dies in mid-write.
bool is_start_of_record(std::string_view bytes) {
    return bytes.starts_with('{') && bytes.find('\0') == std::string_view::npos;
}

ParsedLine parse_line(SecretMask& mask, std::string_view line, std::uint64_t offset) {
    auto record = record::parse_record(line);
    std::optional<std::string> masked = mask.apply(line, record ? &*record : nullptr);
    if (masked) {
        record = record::parse_record(*masked);
    }
    const bool is_torn = !record && is_start_of_record(line);
    return {offset, line.size(), is_torn, std::move(masked), std::move(record)};
}

LineBatch parse_batch(int log, std::uint64_t start, SecretMask& mask) {
    LineBatch batch;
    batch.end = for_each_line(log, start, [&](std::string_view line, std::uint64_t offset) {
        batch.is_last = offset - start < kBatchBytes;
        if (batch.is_last && !line.empty()) {
            batch.lines.push_back(parse_line(mask, line, offset));
        }
        return batch.is_last;
    });
    return batch;
}

/// False at a line that this version must not guess at.
bool fold_line(FoldedLog& folded, const rules::RuleSet& rules, const ParsedLine& line) {
    session::Session& session = folded.session();
    const Result<record::Record>& record = line.record;
    if (!record && record.error().code == ENOTSUP) {
        session.problem = record.error().message;
        return false;
    }
    const bool after_bad_line = std::exchange(folded.after_bad_line, !record);
    std::uint64_t& damaged = folded.analyzer.analyzed.damaged_lines;
    if (!record) {
        damaged += line.is_torn ? 0U : 1U;
        add_gap(folded.analyzer, rules, session.last_activity,
                json::Object{{"reason", "torn_line"}, {"bytes", line.length}});
        return true;
    }
    const bool follows_prune = folded.last_seq == 0 && record->seq == folded.pruned + 1;
    if (record->seq > folded.last_seq + 1 && !after_bad_line && !follows_prune) {
        const std::string text =
            fmt::format("records {} to {} are missing from the log", folded.last_seq + 1, record->seq - 1);
        ++damaged;
        add_gap(folded.analyzer, rules, record->head.time, json::Object{{"text", text}});
    }
    folded.last_seq = std::max(folded.last_seq, record->seq);
    // The next writer notes the same torn line.
    if (!after_bad_line || record->body["reason"].string() != "torn_line") {
        damaged += after_bad_line ? 1U : 0U;
        const session::RecordRef in_log{line.offset, static_cast<std::uint32_t>(line.length), false,
                                        static_cast<std::uint16_t>(record->seq)};
        analyze_record(folded.analyzer, rules, *record, line.masked ? keep_in_memory(session, *line.masked) : in_log);
    }
    return true;
}

/// Moves the offset past the whole lines that it takes. False if `keep_going` said no.
Result<bool> fold_lines(FoldedLog& folded, int log, const rules::RuleSet& rules, SecretMask& mask,
                        const std::function<bool()>& keep_going) {
    const bool is_long = stamp_of(log).size > folded.offset + kBytesWorthAThread;
    const auto policy = is_long ? std::launch::async | std::launch::deferred : std::launch::deferred;
    std::uint64_t last_asked = folded.offset;
    for (LineBatch batch = parse_batch(log, folded.offset, mask);;) {
        RETURN_IF_ERROR(batch.end);
        std::future<LineBatch> next;
        if (!batch.is_last) {
            next = std::async(policy, [log, start = *batch.end, &mask] { return parse_batch(log, start, mask); });
        }
        for (const ParsedLine& line : batch.lines) {
            folded.offset = line.offset;
            if (keep_going && line.offset - last_asked > kBytesBetweenQuestions) {
                last_asked = line.offset;
                if (!keep_going()) {
                    return false;
                }
            }
            if (!fold_line(folded, rules, line)) {
                return true;
            }
        }
        folded.offset = *batch.end;
        if (batch.is_last) {
            return true;
        }
        batch.lines.clear();
        batch = next.get();
    }
}

/// What follows the last newline is being written if a writer holds the lock. Otherwise it is all there will be.
void settle_tail(FoldedLog& folded, int log, const rules::RuleSet& rules, SecretMask& mask) {
    const auto lock = FileLock::acquire(log, 0);
    if (!lock || stamp_of(log) != folded.stamp) {
        folded.stamp.changed_ns = 0;  // look again next time
        return;
    }
    const std::string tail = read_at(log, folded.offset, folded.stamp.size - folded.offset).value_or("");
    if (record::parse_record(tail) && fold_line(folded, rules, parse_line(mask, tail, folded.offset))) {
        folded.offset += tail.size();
    } else {
        folded.torn_tail = tail.size();
        folded.tail_is_damaged = !is_start_of_record(tail);
    }
}

}  // namespace

FoldedLog start_folding(const std::string& session, const Locations& locations, std::uint64_t generation) {
    FoldedLog folded;
    folded.generation = generation;
    folded.session().id = session;
    folded.analyzer.analyzed.roots = effects::roots_of(locations, "");
    return folded;
}

bool continues(const FoldedLog& folded, int log) {
    const FileStamp stamp = stamp_of(log);
    const bool unfinished = folded.stamp.changed_ns == 0;
    return stamp == folded.stamp ||
           (stamp.inode == folded.stamp.inode && (unfinished || stamp.size > folded.stamp.size) &&
            bytes_before(log, folded.offset) == folded.last_bytes);
}

Result<bool> fold_rest(FoldedLog& folded, int log, const rules::RuleSet& rules, SecretMask& mask,
                       const std::function<bool()>& keep_going) {
    const FileStamp stamp = stamp_of(log);
    if (stamp == folded.stamp) {
        return true;
    }
    folded.stamp = {.inode = stamp.inode};
    ASSIGN_OR_RETURN(const bool wanted, fold_lines(folded, log, rules, mask, keep_going));
    folded.torn_tail = 0;
    folded.tail_is_damaged = false;
    if (wanted) {
        folded.stamp = stamp;
        if (folded.offset < stamp.size && folded.session().problem.empty()) {
            settle_tail(folded, log, rules, mask);
        }
    }
    folded.last_bytes = bytes_before(log, folded.offset);
    return wanted;
}

session::RecordRef keep_in_memory(session::Session& session, std::string line) {
    const session::RecordRef where{session.pending_lines.size(), static_cast<std::uint32_t>(line.size()), true};
    session.pending_lines.push_back(std::move(line));
    return where;
}

void add_gap(analysis::SessionAnalyzer& analyzer, const rules::RuleSet& rules, Millis time, json::Value body) {
    const record::Head head{.kind = record::Kind::Gap, .source = record::Source::Transcript, .time = time};
    analyze_record(analyzer, rules, {.head = head, .body = std::move(body)}, {});
}

}  // namespace aftertrace::library

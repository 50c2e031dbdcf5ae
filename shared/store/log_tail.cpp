#include "store/log_tail.h"

#include <optional>

#include "base/file.h"
#include "base/lines.h"
#include "base/text.h"
#include "json/parse.h"
#include "record/record.h"

namespace aftertrace::store {

record::ChainHead chain_origin(const Store& store, const std::string& session) {
    const auto read_note = [&session](const Directory& notes) { return notes.read(session + ".json"); };
    const json::Value note = store.root()
                                 .child(kPruneNotesFolder, IfMissing::Fail)
                                 .and_then(read_note)
                                 .and_then(json::parse)
                                 .value_or(json::Value());
    record::ChainHead head{static_cast<std::uint64_t>(note["seq"].integer()), {}};
    const bool goes_on = note["mode"].string() == "system" && from_hex(note["hash"].string(), head.hash);
    return goes_on ? head : record::chain_start(session);
}

Result<LogTail> read_tail(const Store& store, int log, const std::string& session) {
    LogTail tail{.size = stamp_of(log).size};
    std::optional<record::ChainHead> last;
    std::optional<Error> newer_format;
    RETURN_IF_ERROR(for_each_line_backwards(log, tail.size, [&](std::string_view line, std::uint64_t offset) {
        tail.lacks_newline = tail.lacks_newline || offset + line.size() == tail.size;
        if (record::version_of(line) > record::kFormatVersion) {
            newer_format = record::parse_record(line).error();
        } else if (const auto parts = record::split_line(line)) {
            last = {parts->seq, parts->hash};
        } else {
            tail.torn_bytes += line.size();
        }
        return !last && !newer_format;
    }));
    if (newer_format) {
        return Failure(*newer_format);
    }
    tail.chain = last ? *last : chain_origin(store, session);
    return tail;
}

}  // namespace aftertrace::store

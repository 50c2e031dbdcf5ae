#include "store/log_tail.h"

#include <optional>

#include "base/file.h"
#include "base/lines.h"
#include "record/record.h"

namespace aftertrace::store {

Result<LogTail> read_tail(int log, std::string_view session) {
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
    tail.chain = last ? *last : record::chain_start(session);
    return tail;
}

}  // namespace aftertrace::store

#include "library/record_line.h"

#include <cstdint>
#include <optional>

#include "base/lines.h"
#include "record/chain.h"
#include "record/record.h"

namespace aftertrace::library {
namespace {

struct NumberedLine {
    std::uint64_t seq = 0;
    std::string text;
};

/// The first record that starts at or after `offset`.
std::optional<NumberedLine> record_from(int log, std::uint64_t offset) {
    std::optional<NumberedLine> found;
    (void)for_each_line(log, offset == 0 ? 0 : offset - 1, [&](std::string_view line, std::uint64_t start) {
        if (const auto parts = record::split_line(line); parts && start >= offset) {
            found = {parts->seq, std::string(line)};
        }
        return !found;
    });
    return found;
}

Result<std::string> find_moved_record(int log, const session::RecordRef& where) {
    std::optional<NumberedLine> nearby = record_from(log, where.offset);
    for (std::uint64_t offset = where.offset; !nearby && offset > 0;) {
        offset /= 2;
        nearby = record_from(log, offset);
    }
    // Of the numbers that end in these bits, it has the one closest to its old place.
    const std::uint64_t near_seq = nearby ? nearby->seq : 0;
    const std::uint64_t wanted =
        near_seq + static_cast<std::uint64_t>(static_cast<std::int16_t>(where.seq_bits - near_seq));
    std::uint64_t low = 0;
    for (std::uint64_t high = stamp_of(log).size; low < high;) {
        const std::uint64_t middle = low + (high - low) / 2;
        auto next = record_from(log, middle);
        if (next && next->seq == wanted) {
            return std::move(next->text);
        }
        if (next && next->seq < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return fail("the record is no longer in the log");
}

}  // namespace

Result<std::string> read_record_line(int log, const session::RecordRef& where) {
    ASSIGN_OR_RETURN(std::string line, read_at(log, where.offset, where.length));
    const auto parts = record::split_line(line);
    if (parts && static_cast<std::uint16_t>(parts->seq) == where.seq_bits) {
        return line;
    }
    // A line that was edited by hand can read as a record without having the layout of one.
    if (!parts && record::parse_record(line)) {
        return line;
    }
    return find_moved_record(log, where);
}

}  // namespace aftertrace::library

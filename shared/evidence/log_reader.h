#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "record/chain.h"
#include "store/store.h"

namespace aftertrace::evidence {

/// A session's log as it stood between two appends, so that no record of a half-made or undone append is seen.
class LogReader {
public:
    /// A missing log is an error whose code is ENOENT.
    static Result<LogReader> open(const store::Store& store, const std::string& session);

    /// Receives a line without its newline; `ended` is false for a last line that has none. False stops the reading.
    using Visitor = std::function<bool(std::string_view line, bool ended)>;
    Status read_from(std::uint64_t offset, const Visitor& visit) const;

    /// Where the line after this record starts. Fails if the log neither holds the record nor begins after it.
    Result<std::uint64_t> offset_after(const record::ChainHead& head) const;

    /// Nothing if the log has no whole record.
    Result<std::optional<record::ChainHead>> last_record() const;

    Status sync() const;

private:
    LogReader(Fd file, std::uint64_t size) : file_(std::move(file)), size_(size) {}

    Fd file_;
    std::uint64_t size_;
};

/// Moves `chain` on to the record, if that is the next one and its hash holds.
bool extend(record::ChainHead& chain, const record::LineParts& next);

/// Why a head is not signed.
Failure history_changed(std::uint64_t signed_seq);

}  // namespace aftertrace::evidence

#pragma once

#include <cstdint>
#include <string_view>

#include "base/result.h"
#include "record/chain.h"

namespace aftertrace::store {

/// How a log ends.
struct LogTail {
    record::ChainHead chain;       ///< the last whole record
    std::uint64_t size = 0;        ///< of the file
    std::uint64_t torn_bytes = 0;  ///< after that record, left by a writer that died
    bool lacks_newline = false;
};

/// Reads only the end of the file. A log of a newer format is an error, so that nothing is added to it.
Result<LogTail> read_tail(int log, std::string_view session);

}  // namespace aftertrace::store

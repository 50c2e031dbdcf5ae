#pragma once

#include <cstdint>
#include <string>

#include "base/result.h"
#include "record/chain.h"
#include "store/store.h"

namespace aftertrace::store {

/// How a log ends.
struct LogTail {
    record::ChainHead chain;       ///< the last whole record
    std::uint64_t size = 0;        ///< of the file
    std::uint64_t torn_bytes = 0;  ///< after that record, left by a writer that died
    bool lacks_newline = false;
};

/// Holds each pruned session's signed note.
inline constexpr const char* kPruneNotesFolder = "prunes";

/// What a log's first record follows. That is the chain's start, except after a prune in system mode: the signer still
/// has the earlier records and takes only what extends them, so the chain goes on from where its note says.
record::ChainHead chain_origin(const Store& store, const std::string& session);

/// Reads only the end of the file. A log of a newer format is an error, so that nothing is added to it.
Result<LogTail> read_tail(const Store& store, int log, const std::string& session);

}  // namespace aftertrace::store

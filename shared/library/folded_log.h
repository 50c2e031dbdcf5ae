#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "analysis/analyzer.h"
#include "base/environment.h"
#include "library/secret_mask.h"
#include "store/store.h"

namespace aftertrace::library {

/// A log, analysed up to an offset.
struct FoldedLog {
    analysis::SessionAnalyzer analyzer;
    FileStamp stamp;  ///< of the log when it was last read to its end
    std::uint64_t offset = 0;
    std::string last_bytes;  ///< those before the offset, which end in a record's hash
    std::uint64_t last_seq = 0;
    std::uint64_t pruned = 0;      ///< the first record may follow this one
    std::uint64_t generation = 0;  ///< of the secrets that it is free of
    std::uint64_t torn_tail = 0;   ///< bytes after the offset that no writer is going to finish
    bool tail_is_damaged = false;  ///< they are not even the start of a record
    bool after_bad_line = false;

    session::Session& session() { return analyzer.analyzed.session; }
    const session::Session& session() const { return analyzer.analyzed.session; }
};

FoldedLog start_folding(const std::string& session, const Locations& locations, std::uint64_t generation);

/// Whether the log is the one that was folded, at most grown.
bool continues(const FoldedLog& folded, int log);

/// Reads on to the end. `keep_going` is asked every so often; when it says no, this returns false.
Result<bool> fold_rest(FoldedLog& folded, int log, const rules::RuleSet& rules, SecretMask& mask,
                       const std::function<bool()>& keep_going);

/// For a record that the log does not have yet, or has with a secret in it.
session::RecordRef keep_in_memory(session::Session& session, std::string line);

/// Notes a place where the record is not whole, which only a reader can see.
void add_gap(analysis::SessionAnalyzer& analyzer, const rules::RuleSet& rules, Millis time, json::Value body);

}  // namespace aftertrace::library

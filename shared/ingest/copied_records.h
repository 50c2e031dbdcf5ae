#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "record/record.h"

namespace aftertrace::ingest {

/// What a log holds already, so that a transcript adds only the rest. The fold would ignore the repeats anyway; this
/// saves their bytes.
class CopiedRecords {
public:
    void note_live_call(std::string_view call) { live_calls_.emplace(call); }
    void note_live_result(std::string_view call) { live_results_.emplace(call); }

    /// For reading a transcript again from its start: give it every record of the log.
    void note(const record::Record& stored);

    /// Takes out of the draft what is known, and returns whether anything is left. Where the same line was once read
    /// to say something else, the draft becomes a correction.
    bool trim(record::Draft& draft) const;

private:
    std::set<std::string, std::less<>> live_calls_;
    std::set<std::string, std::less<>> live_results_;
    std::map<std::string, std::string> facts_;  ///< by the record's identity
};

}  // namespace aftertrace::ingest

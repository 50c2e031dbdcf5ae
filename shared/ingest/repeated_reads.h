#pragma once

#include <string>
#include <unordered_map>

#include "record/record.h"

// Subagents read the same files over and over. A later result has null for the text, and says which call has it.
namespace aftertrace::ingest {

inline constexpr std::string_view kSameTextKey = "same_text";

class RepeatedReads {
public:
    /// For drafts in which no secret was found, in order. Call settle() once each is redacted.
    void shorten(record::Draft& draft);

    /// Each read of a secret must be on record as one, so such a text is not referred to.
    void settle(const std::string& call, bool held_secret);

private:
    std::unordered_map<std::string, std::string> calls_;  ///< by the place and the text
    std::size_t bytes_ = 0;
    std::string latest_;
};

/// Fills in the text that a result's body left out, from the body of the result that it names.
void restore_same_text(json::Value& body, const json::Value& earlier);

}  // namespace aftertrace::ingest

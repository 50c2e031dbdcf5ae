#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "call/diff.h"
#include "record/record.h"

// A client may send the whole file with each edit. The log leaves that out where it can be had elsewhere, and the
// result's `earlier_file` says where.
namespace aftertrace::ingest {

inline constexpr std::string_view kEarlierFileKey = "earlier_file";

/// The edit that a result reports, if it comes with an earlier file that is worth leaving out.
std::optional<call::FileDiff> edit_with_earlier_file(const record::Draft& draft);

void leave_out_earlier_file(record::Draft& draft, json::Value where);

/// The files that a transcript's calls have shown or left behind. The next edit mostly starts from one of them.
class KnownFiles {
public:
    /// Give it the drafts in order, and call settle() after each.
    void shorten(record::Draft& draft);

    /// A file with a secret is not built on: the next edit needs all of it as a clue to what its own lines hold.
    void settle(const std::string& call, bool held_secret);

private:
    std::unordered_map<std::string, std::string> calls_;  ///< by the text
    std::size_t bytes_ = 0;
    std::optional<std::string> latest_;
    std::unordered_set<std::string> calls_with_secrets_;
};

}  // namespace aftertrace::ingest

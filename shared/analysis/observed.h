#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "effects/effects.h"
#include "json/value.h"

namespace aftertrace::analysis {

/// What file history saw of a call, from one `changes` record.
class ObservedChanges {
public:
    explicit ObservedChanges(const json::Value& body);

    /// Whether the look knows better than a touch that was inferred or reported. An attempt that failed is still worth
    /// listing, so only one that `succeeded` gives way to a file that did not change.
    bool supersedes(const effects::FileEffect& told, bool succeeded) const;

    /// A file that was moved and edited at once looks deleted and created. If the call says that it moved, it did.
    void join_move(const effects::FileEffect& told);

    /// The folders that a call with these effects was seen to make, and moved nothing into.
    std::vector<std::string> folders_made(std::span<const effects::FileEffect> told) const;
    /// Whether the call was to change only what was looked at, and no file there lost or gained an uncommitted change.
    bool left_alone(std::span<const effects::FileEffect> told) const;

    /// One that may be someone else's is `conditional`.
    std::vector<effects::FileEffect> touches;
    bool whole = false;  ///< none of the call's commands is unknown any more
    bool moved_head = false;
    std::string loss;  ///< the detail of an unrecoverable-loss finding; empty if there is none

private:
    std::string root_;
    std::vector<std::string> new_folders_;
    std::set<std::string, std::less<>> changed_;
    std::set<std::string, std::less<>> unchanged_;
};

}  // namespace aftertrace::analysis

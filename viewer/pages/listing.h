#pragma once

#include "models/change_rows.h"

namespace aftertrace::viewer {

struct ListingLine {
    /// A Reason names the call that wrote the lines under it, and says why.
    enum class Kind : std::uint8_t { Context, Added, Removed, Hunk, Reason, Note };

    Kind kind = Kind::Context;
    QString text;
    std::int64_t old_number = 0;  ///< 0 for none
    std::int64_t new_number = 0;
    std::pair<int, int> changed;  ///< the part of the text that differs from its counterpart
    QString label;                ///< of a Reason: its call
    Focus target;

    bool is_source() const { return kind <= Kind::Removed; }
    bool operator==(const ListingLine&) const = default;
};

/// One file's lines, as a diff or with their authors. Both read the log, so make them on a worker.
using Listing = std::vector<ListingLine>;

Listing diff_listing(const library::Snapshot& snapshot, const ChangeItem& change);
/// Of the file as it is now.
Listing blame_listing(const library::Snapshot& snapshot, const std::string& path);

}  // namespace aftertrace::viewer

#pragma once

#include "history/reader.h"

namespace aftertrace::history {

/// What a file's edits come to, without what anyone else did between them.
struct NetChange {
    std::vector<call::Hunk> hunks;
    std::vector<std::vector<std::uint32_t>> hunk_authors;  ///< parallel to `hunks`
    bool is_exact = false;  ///< the hunks are a patch to the whole file; otherwise they are the client's reports
    std::string note;
};

/// Reported texts must be complete already.
NetChange net_change(const std::vector<FileEdit>& edits, const std::string& path, Reader& reader);

/// Gives a file that was moved to a new name the edits of its old one, which it takes out. Returns the old names by
/// the new.
std::map<std::string, std::string> follow_moves(FileEdits& files);

}  // namespace aftertrace::history

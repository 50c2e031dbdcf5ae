#pragma once

#include <functional>

#include "history/file_edit.h"
#include "queries/changes.h"

// What diff, blame and undo start from.
namespace aftertrace::queries {

struct SessionEdits {
    std::string root;
    std::string branch;
    history::FileEdits files;  ///< each edit's author is its call's index
    std::vector<MadeCommit> commits;
    std::vector<std::string> notes;
};

/// Edits of which most of those that the client reported are still in the log, since all at once can take as much
/// memory as the session. What concerns a move is never among them.
struct PartlyReadEdits {
    SessionEdits read;
    std::vector<std::string> unread_paths;
    /// Adds the rest of a file's edits to those that were read.
    std::function<void(const std::string& path, std::vector<history::FileEdit>& edits)> read_rest;
};

/// Of the scope's calls, whatever its path. What a hook saw comes before what the client reported.
Result<SessionEdits> edits_of(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed,
                              const ChangeScope& scope = {});

/// A path that the scope names is asked for, so changes to it are in no doubt.
Result<SessionEdits> edits_in(const library::Snapshot& snapshot, const ChangeScope& scope);
Result<PartlyReadEdits> partly_read_edits_in(const library::Snapshot& snapshot, const ChangeScope& scope);

/// Whether the scope's path is the file or a folder above it.
bool is_in_scope(const ChangeScope& scope, std::string_view path);

/// Redacted; nothing if it is no text file.
std::optional<std::string> present_text(const std::string& path, redact::Redactor& redactor);

}  // namespace aftertrace::queries

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "call/diff.h"
#include "history/change.h"

namespace aftertrace::history {

/// A file on one side of an edit. History knows its version; a client's report gives its text, or not even that.
struct Side {
    Version version;
    std::optional<std::string> text;

    /// A regular file, with permissions that are not known.
    static Side reported(std::optional<std::string> text);
    bool is_reported() const { return version.mode == S_IFREG && !version.has_id(); }
};

/// One call's change to one file, however it is known.
struct FileEdit {
    std::uint32_t author = 0;  ///< the reader's own number for the call
    Millis time = 0;
    Side before;
    Side after;
    std::string doubt;
    std::string moved_from;
    bool observed = false;
    /// Of a reported edit.
    std::vector<call::Replacement> replacements;
    std::vector<call::Hunk> hunks;

    /// Only the command's text speaks of it.
    bool is_guess() const {
        return !observed && after.version.exists() && !after.text && replacements.empty() && hunks.empty();
    }
};

/// By real path, each in order of time.
using FileEdits = std::map<std::string, std::vector<FileEdit>>;

FileEdit edit_from(const Change& change, std::uint32_t author);
/// What was cut to fit the log is left out.
FileEdit edit_from(call::FileDiff diff, call::Action action, std::uint32_t author, Millis time);

/// Works out the texts that reports left out: forwards from those that they gave, then backwards from `present`.
void complete_texts(std::vector<FileEdit>& edits, const std::optional<std::string>& present);

}  // namespace aftertrace::history

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "history/named_files.h"
#include "history/tree_look.h"

namespace aftertrace::history {

/// A call between its two looks. The call's text is not redacted yet, so only hashes of its words are here.
struct OpenCall {
    std::string file;  ///< its name among the open calls
    std::string session;
    std::string id;
    std::string tool;
    std::string agent;
    Millis call_time = 0;
    std::int64_t opened_ns = 0;
    std::string root;
    std::string seen_as;
    bool watches_tree = false;
    bool is_edit = false;              ///< of a tool that writes the files it names, and runs nothing
    bool may_write_anything = false;   ///< its text does not tell all that it changes
    bool in_background = false;        ///< it has returned, and its command runs on
    std::vector<std::uint64_t> words;  ///< sorted
    std::vector<NamedPath> named;
    std::vector<SeenFile> before;  ///< the named files that are not in the tree
    bool before_is_complete = true;

    bool has_word(const crypto::Key& key, std::string_view word) const;
    /// By its effects, or by the file's name anywhere in its text.
    bool names(const crypto::Key& key, const std::string& path) const;
    bool is_said_to_write(const std::string& path) const;
    bool is_said_to_replace(const std::string& path) const;
    /// Naming that, as `git clean` does, tells nothing of any one file.
    bool is_whole_project(const NamedPath& one) const { return one.path == root || one.path == seen_as; }
};

/// The file names and other words in a script.
std::vector<std::uint64_t> hashed_words(const crypto::Key& key, std::string_view script);

/// What looks, its own and those of other calls, have handed to an open call.
struct CallNews {
    std::vector<FoundChange> found;
    /// Made meanwhile by calls that look only at the files they name. Each time is that call's start.
    std::vector<Change> edits;
    std::vector<Commit> commits;
    std::vector<Move> moves;
    bool has_blind_spot = false;  ///< a look was cut short, or had nothing to compare with
};

/// One file for each, to which any process may append.
class OpenCalls {
public:
    static Result<OpenCalls> open(const Directory& history, IfMissing if_missing);

    /// What the names of a session's files start with.
    static std::string prefix_for(std::string_view session);

    Status add(const OpenCall& call) const;
    std::optional<OpenCall> find(const std::string& file) const;
    /// Those whose names start with `prefix`, oldest first. It deletes any that a session left behind long ago.
    std::vector<OpenCall> list(std::string_view prefix = "") const;
    /// Does nothing if the call has closed.
    void tell(const OpenCall& call, const CallNews& news) const;
    CallNews news_of(const OpenCall& call) const;
    /// Of several racing callers, one gets true.
    bool close(const OpenCall& call) const;

private:
    explicit OpenCalls(Directory folder) : folder_(std::move(folder)) {}

    Directory folder_;
};

}  // namespace aftertrace::history

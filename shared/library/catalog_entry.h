#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/summary.h"
#include "base/file.h"
#include "library/touch_outline.h"
#include "store/losses.h"

namespace aftertrace::library {

/// The state of the files that an analysis was made from.
struct Sources {
    FileStamp log;
    FileStamp transcript;
    FileStamp agent_transcripts;  ///< the subagents', added up
    store::Losses losses;

    bool operator==(const Sources&) const = default;
};

/// What it takes to tell which sessions are forks of which.
struct Lineage {
    std::string named_parent;  ///< where the transcript says
    Millis began = 0;
    std::string responses;  ///< packed id hashes and times, in time order

    bool operator==(const Lineage&) const = default;
};

/// One call's change to one file in the project.
struct FileChange {
    std::uint64_t path = 0;  ///< hashed
    Millis time = 0;
    Millis last_seen = 0;  ///< when the session last read the file before that
    session::Index call = session::kNone;
    bool removes = false;
    bool may_overwrite = false;

    bool operator==(const FileChange&) const = default;
};
using FileTrail = std::vector<FileChange>;

/// A change that came straight after another session's, with no read between them.
struct Suspect {
    FileChange overwrite;
    std::string other_session;
    session::Index other_call = session::kNone;

    bool operator==(const Suspect&) const = default;
};

/// A suspect that did replace the other session's work.
struct Clobber {
    std::string call;
    std::string path;
    std::string other_session;
    std::string detail;

    bool operator==(const Clobber&) const = default;
};

/// What loading a session needs to be told, because its own files do not say.
struct LoadHints {
    Sources sources;               ///< as they were for the catalog's summary
    std::uint64_t generation = 0;  ///< of the secrets that were known then
    bool has_pending_records = false;
    std::vector<std::string> ancestors;  ///< the earlier sessions that have some of its responses
    std::vector<Clobber> clobbers;
    std::vector<std::string> reviewed;  ///< the ids of the findings that a person closed, sorted

    /// Whether the same files would give the same analysis under both.
    bool means_the_same(const LoadHints& other) const {
        return ancestors == other.ancestors && clobbers == other.clobbers && reviewed == other.reviewed;
    }
};

struct CatalogEntry {
    analysis::Summary summary;
    std::string transcript;
    LoadHints hints;
    Lineage lineage;
    TouchOutline outline;
    FileTrail trail;
    std::vector<Suspect> suspects;
};

}  // namespace aftertrace::library

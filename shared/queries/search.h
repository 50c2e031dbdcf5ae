#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queries/query.h"
#include "queries/questions.h"

namespace aftertrace::queries {

/// Indexes into a session's lists, ascending.
struct Matches {
    std::vector<session::Index> calls;
    std::vector<session::Index> prompts;
    std::vector<session::Index> messages;
    bool cancelled = false;
};

/// What passes in one session, inherited parts included. With text it reads the log, so call it on a worker.
Result<Matches> match_session(const store::Store& store, const analysis::AnalyzedSession& analyzed, const Query& query,
                              const Progress& progress = {});

/// One terminal-safe line around a match.
struct Snippet {
    std::string text;
    TextSpan match;  ///< in bytes; empty when the query has no text
};

struct SearchHit {
    analysis::Origin origin;  ///< for a prompt, the call is the first that it led to, if any
    SearchField place = SearchField::Input;
    session::Index index = session::kNone;  ///< into the session's calls, prompts, messages, processes or touches
    Snippet snippet;
    std::string path;         ///< of a touch
    bool is_thought = false;  ///< the message is among the session's thoughts
};

struct SearchOptions {
    std::size_t limit = SIZE_MAX;  ///< the latest so many
    bool touches = false;          ///< a query of one word is also tried as a path, and gives hits on touches
};

struct SearchHits {
    std::vector<SearchHit> hits;  ///< latest first
    bool more = false;            ///< the limit left some out
};

Answer<SearchHits> search(const library::Snapshot& snapshot, const Query& query, const Selection& selection,
                          const SearchOptions& options = {}, const Progress& progress = {});

}  // namespace aftertrace::queries

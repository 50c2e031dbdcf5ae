#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "library/bodies.h"
#include "queries/search.h"

// Text is looked for twice: in a log's raw bytes, which is quick and rules out nearly every record, and then in the
// strings of the records that are left.
namespace aftertrace::queries {

/// Which lines of one log may hold each of a query's texts.
class Candidates {
public:
    /// Reads nothing for a query without text, and stops early once `keep_going` is false.
    static Result<Candidates> scan(const store::Store& store, const std::string& session, const Query& query,
                                   const std::function<bool()>& keep_going);

    /// Texts are numbered with the wanted ones first. True of a record that the scan did not see.
    bool may_hold(std::size_t text, const session::RecordRef& record) const;
    /// Whether some wanted text is nowhere in the log.
    bool lacks_wanted_text() const;

private:
    std::vector<std::vector<std::uint64_t>> offsets_;
    std::size_t wanted_ = 0;
    std::uint64_t scanned_ = 0;
};

struct TextMatch {
    SearchField place = SearchField::Input;
    Snippet snippet;  ///< around the first wanted text; empty if the query wants none
};

/// Holds the parts of one session against a query's texts and its `in:` filter. Safe to share between threads.
class TextMatcher {
public:
    /// All three must outlive it.
    TextMatcher(const Query& query, const Candidates& candidates, const library::Bodies& bodies)
        : query_(&query), candidates_(&candidates), bodies_(&bodies) {}

    std::optional<TextMatch> match(const session::Call& call) const;
    std::optional<TextMatch> match(const session::Message& words, SearchField place) const;
    std::optional<TextMatch> match(std::string_view text, SearchField place) const;

private:
    const Query* query_;
    const Candidates* candidates_;
    const library::Bodies* bodies_;
};

}  // namespace aftertrace::queries

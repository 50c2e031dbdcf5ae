#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "library/bodies.h"
#include "library/search.h"

// Text is looked for twice: in a log's raw bytes, which is quick and rules out nearly every record, and then in the
// strings of the records that are left.
namespace aftertrace::library {

/// Which lines of one log may hold each of a query's texts.
class Candidates {
public:
    /// Reads nothing for a query without text, and stops early once `carry_on` is false.
    static Result<Candidates> scan(const store::Store& store, const std::string& session, const analysis::Query& query,
                                   const std::function<bool()>& carry_on);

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
    analysis::Place place = analysis::Place::Input;
    Snippet snippet;  ///< around the first wanted text; empty if the query wants none
};

/// Holds the parts of one session against a query's texts and its `in:` filter. Safe to share between threads.
class TextMatcher {
public:
    /// All three must outlive it.
    TextMatcher(const analysis::Query& query, const Candidates& candidates, const Bodies& bodies)
        : query_(&query), candidates_(&candidates), bodies_(&bodies) {}

    std::optional<TextMatch> match(const session::Call& call) const;
    std::optional<TextMatch> match(const session::Words& words, analysis::Place place) const;
    std::optional<TextMatch> match(std::string_view text, analysis::Place place) const;

private:
    const analysis::Query* query_;
    const Candidates* candidates_;
    const Bodies* bodies_;
};

}  // namespace aftertrace::library

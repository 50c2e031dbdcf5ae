#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/analyzed_session.h"
#include "analysis/path_pattern.h"
#include "queries/text_pattern.h"

namespace aftertrace::queries {

using session::Index;
using session::kNone;

/// What `name:value` can ask.
enum class Filter : std::uint8_t { Tool, Outcome, Path, Agent, Risk, In, Since, Until, At };
constexpr auto enum_names(Filter) {
    return names("tool", "outcome", "path", "agent", "risk", "in", "since", "until", "at");
}

/// Where text is found. `in:` takes all but Touch.
enum class SearchField : std::uint8_t { Input, Output, Prompt, Message, Process, Touch };
constexpr auto enum_names(SearchField) {
    return names("input", "output", "prompt", "message", "process", "touch");
}

/// What gives relative times and paths their meaning.
struct QueryContext {
    Millis now = 0;
    std::string cwd;
    std::string home;

    static QueryContext current();
};

/// Passes what fits any of `wanted`, if there are any, and none of `unwanted`.
template <class T>
struct Choice {
    std::vector<T> wanted;
    std::vector<T> unwanted;

    bool empty() const { return wanted.empty() && unwanted.empty(); }
    void add(T value, bool negated) { (negated ? unwanted : wanted).push_back(std::move(value)); }
};

/// The one syntax of `aftertrace search` and the viewer's filter bar:
///
///     rm -rf  "a phrase"  /RE2/  tool:Bash  outcome:failed,denied  path:src/*.c  agent:main  risk:high
///     in:output  since:2h  until:"1 Mar 14:32"  -tool:Read  -"unwanted text"
///
/// Plain words in a row are one phrase. Every text must be found. Values of one filter are alternatives.
struct Query {
    Choice<TextPattern> texts;  ///< unlike the others, all that are wanted must fit
    Choice<std::string> tools;  ///< in lower case; may be globs
    Choice<session::Outcome> outcomes;
    Choice<analysis::PathPattern> paths;
    Choice<std::string> agents;  ///< in lower case: "main", "sub", a type, or the start of an id
    Choice<std::string> risks;   ///< a severity (that or graver), "any", or a rule's id
    Choice<SearchField> fields;  ///< where to look for the texts
    Millis since = 0;
    Millis until = INT64_MAX;  ///< exclusive

    static Result<Query> parse(std::string_view text, const QueryContext& context = QueryContext::current());

    Status add(Filter filter, std::string_view value, bool negated, const QueryContext& context);

    /// Whether everything passes.
    bool empty() const;
    /// Whether it has a filter that only a call can pass.
    bool filters_calls() const;
    bool includes(Millis moment) const { return since <= moment && moment < until; }
    bool looks_in(SearchField place) const;
};

/// A few lines on the syntax, for --help and tooltips.
std::string_view query_help();

/// Holds a session's calls against all of a query but its text. Both must outlive it.
class CallFilter {
public:
    CallFilter(const Query& query, const analysis::AnalyzedSession& analyzed);

    bool passes(Index call) const;
    bool passes_agent(Index agent) const;

private:
    const Query* query_;
    const analysis::AnalyzedSession* analyzed_;
    std::vector<std::uint8_t> by_path_;  ///< for each call, whether something wanted or unwanted fits
    std::vector<std::uint8_t> by_risk_;
};

}  // namespace aftertrace::queries

#include <algorithm>
#include <mutex>

#include "library/search.h"
#include "library/text_search.h"

namespace aftertrace::library {
namespace {

using session::Index;

constexpr std::size_t kRowsAtOnce = 1024;

/// The rows below `count` that pass, tested on all cores.
std::vector<Index> rows_passing(std::size_t count, const std::function<bool(std::size_t rows)>& carry_on,
                                const std::function<bool(Index)>& passes) {
    std::vector<std::vector<Index>> batches((count + kRowsAtOnce - 1) / kRowsAtOnce);
    parallel_for(batches.size(), [&](std::size_t batch, std::size_t) {
        const std::size_t start = batch * kRowsAtOnce;
        const std::size_t end = std::min(count, start + kRowsAtOnce);
        for (auto row = static_cast<Index>(carry_on(end - start) ? start : end); row < end; ++row) {
            if (passes(row)) {
                batches[batch].push_back(row);
            }
        }
    });
    std::vector<Index> rows;
    for (const std::vector<Index>& batch : batches) {
        rows.insert(rows.end(), batch.begin(), batch.end());
    }
    return rows;
}

}  // namespace

Result<Matches> match_review(const store::Store& store, const analysis::Review& review, const analysis::Query& query,
                             const Progress& progress) {
    const session::Session& session = review.session;
    const std::size_t total = session.calls.size() + session.prompts.size() + session.messages.size();
    Matches matches;
    std::mutex mutex;
    std::size_t done = 0;
    const auto carry_on = [&](std::size_t rows) {
        const std::lock_guard lock(mutex);
        matches.cancelled = matches.cancelled || (progress && !progress(std::exchange(done, done + rows), total));
        return !matches.cancelled;
    };
    ASSIGN_OR_RETURN(const auto candidates, Candidates::scan(store, session.id, query, [&] { return carry_on(0); }));
    ASSIGN_OR_RETURN(const Bodies bodies, Bodies::open(store, session));
    const analysis::CallFilter filter(query, review);
    const TextMatcher matcher(query, candidates, bodies);

    matches.calls = rows_passing(session.calls.size(), carry_on,
                                 [&](Index call) { return filter.passes(call) && matcher.match(session.calls[call]); });
    const auto words_passing = [&](const SharedVector<session::Words>& list, analysis::Place place) {
        return rows_passing(query.filters_calls() ? 0 : list.size(), carry_on, [&](Index row) {
            return query.includes(list[row].time) && filter.passes_agent(list[row].agent) &&
                   (query.empty() || matcher.match(list[row], place));
        });
    };
    matches.prompts = words_passing(session.prompts, analysis::Place::Prompt);
    matches.messages = words_passing(session.messages, analysis::Place::Message);
    return matches;
}

}  // namespace aftertrace::library

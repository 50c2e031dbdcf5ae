#include <algorithm>
#include <mutex>

#include "queries/search.h"
#include "queries/text_search.h"

namespace aftertrace::queries {
namespace {

using session::Index;

constexpr std::size_t kRowsAtOnce = 1024;

/// The rows below `count` that pass, tested on all cores.
std::vector<Index> rows_passing(std::size_t count, const std::function<bool(std::size_t rows)>& keep_going,
                                const std::function<bool(Index)>& passes) {
    std::vector<std::vector<Index>> batches((count + kRowsAtOnce - 1) / kRowsAtOnce);
    parallel_for(batches.size(), [&](std::size_t batch, std::size_t) {
        const std::size_t start = batch * kRowsAtOnce;
        const std::size_t end = std::min(count, start + kRowsAtOnce);
        if (!keep_going(end - start)) {
            return;
        }
        for (auto row = static_cast<Index>(start); row < end; ++row) {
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

Result<Matches> match_session(const store::Store& store, const analysis::AnalyzedSession& analyzed, const Query& query,
                              const Progress& progress) {
    const session::Session& session = analyzed.session;
    const std::size_t total = session.calls.size() + session.prompts.size() + session.messages.size();
    Matches matches;
    std::mutex mutex;
    std::size_t done = 0;
    const auto keep_going = [&](std::size_t rows) {
        const std::lock_guard lock(mutex);
        if (progress && !matches.cancelled) {
            matches.cancelled = !progress(done, total);
        }
        done += rows;
        return !matches.cancelled;
    };
    ASSIGN_OR_RETURN(const auto candidates, Candidates::scan(store, session.id, query, [&] { return keep_going(0); }));
    ASSIGN_OR_RETURN(const library::Bodies bodies, library::Bodies::open(store, session));
    const CallFilter filter(query, analyzed);
    const TextMatcher matcher(query, candidates, bodies);

    matches.calls = rows_passing(session.calls.size(), keep_going,
                                 [&](Index call) { return filter.passes(call) && matcher.match(session.calls[call]); });
    const auto words_passing = [&](const SharedVector<session::Message>& list, SearchField place) {
        return rows_passing(query.filters_calls() ? 0 : list.size(), keep_going, [&](Index row) {
            return query.includes(list[row].time) && filter.passes_agent(list[row].agent) &&
                   (query.empty() || matcher.match(list[row], place));
        });
    };
    matches.prompts = words_passing(session.prompts, SearchField::Prompt);
    matches.messages = words_passing(session.messages, SearchField::Message);
    return matches;
}

}  // namespace aftertrace::queries

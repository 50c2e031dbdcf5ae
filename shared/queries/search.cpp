#include "queries/search.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <tuple>

#include "analysis/repeated_changes.h"
#include "analysis/touches.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "call/request.h"
#include "library/touch_outline.h"
#include "queries/session_sweep.h"
#include "queries/text_search.h"

namespace aftertrace::queries {
namespace {

using session::Index;
using session::kNone;

constexpr Index kCallsBetweenChecks = 1024;

bool is_later(const SearchHit& left, const SearchHit& right) {
    const auto order = [](const SearchHit& hit) {
        return std::tie(hit.origin.time, hit.origin.session, hit.origin.call, hit.place, hit.index);
    };
    return order(left) > order(right);
}

/// The latest hits so far, and one more than the limit so that it is known whether there are more. Thread-safe.
class LatestHits {
public:
    explicit LatestHits(std::size_t limit) : limit_(limit) {}

    /// What is earlier than this can no longer be among them.
    Millis cutoff() const { return cutoff_; }

    void add(SearchHit hit) {
        const std::lock_guard lock(mutex_);
        hits_.push_back(std::move(hit));
        if (hits_.size() / 2 > limit_) {
            std::sort(hits_.begin(), hits_.end(), is_later);
            hits_.resize(limit_ + 1);
            cutoff_ = hits_.back().origin.time;
        }
    }

    SearchHits take() {
        std::sort(hits_.begin(), hits_.end(), is_later);
        const bool more = hits_.size() > limit_;
        hits_.resize(std::min(hits_.size(), limit_));
        return {std::move(hits_), more};
    }

private:
    std::size_t limit_;
    std::mutex mutex_;
    std::vector<SearchHit> hits_;
    std::atomic<Millis> cutoff_ = 0;
};

/// Finds one session's hits. It goes backwards, so that a limit is reached before the older calls are parsed.
class SessionSearch {
public:
    SessionSearch(const Query& query, const analysis::AnalyzedSession& analyzed, const TextMatcher& matcher,
                  LatestHits& hits)
        : query_(query),
          analyzed_(analyzed),
          session_(analyzed.session),
          matcher_(matcher),
          filter_(query, analyzed),
          hits_(hits) {}

    void calls(const std::function<bool()>& keep_going) {
        for (auto index = static_cast<Index>(session_.calls.size()); index-- > 0;) {
            if (index % kCallsBetweenChecks == kCallsBetweenChecks - 1 && !keep_going()) {
                return;
            }
            const session::Call& call = session_.calls[index];
            if (call.inherited || call.started < hits_.cutoff() || !filter_.passes(index)) {
                continue;
            }
            if (auto match = matcher_.match(call)) {
                add(analysis::origin_of(analyzed_, call.started, index), *std::move(match), index, call.summary);
            }
        }
    }

    void words(const SharedVector<session::Message>& list, SearchField place) {
        // Filters alone ask what ran.
        if (query_.texts.wanted.empty() && query_.fields.wanted.empty()) {
            return;
        }
        for (auto index = static_cast<Index>(list.size()); index-- > 0;) {
            const session::Message& words = list[index];
            auto match = words.inherited || !is_in_time(words.time) ? std::nullopt : matcher_.match(words, place);
            if (!match) {
                continue;
            }
            const Index call = place == SearchField::Prompt ? first_call_after(index) : kNone;
            if (call != kNone || (!query_.filters_calls() && filter_.passes_agent(words.agent))) {
                add(analysis::origin_of(analyzed_, words.time, call), *std::move(match), index, words.summary,
                    &list == &session_.thoughts);
            }
        }
    }

    /// A run holds all of its processes, so those that joined an agent's session are found here, once.
    void processes() {
        if (!session_.is_run || query_.filters_calls() || !query_.agents.empty() ||
            !query_.looks_in(SearchField::Process)) {
            return;
        }
        const session::ProcessLog& log = session_.processes;
        const auto try_text = [&](Index process, Millis time, std::string_view text) {
            if (auto match = is_in_time(time) ? matcher_.match(text, SearchField::Process) : std::nullopt) {
                analysis::Origin origin = analysis::origin_of(analyzed_, time, kNone);
                origin.summary = process == kNone ? "" : log.processes[process].command;
                add(std::move(origin), *std::move(match), process, text);
            }
        };
        for (Index process = 0; process < log.processes.size(); ++process) {
            try_text(process, log.processes[process].started, log.processes[process].command);
        }
        for (const session::Activity& activity : log.activities) {
            if (!query_.texts.wanted.empty() && activity.op != session::Op::Exec) {
                try_text(activity.process, activity.time,
                         trim(fmt::format("{} {} {}", name_of(activity.op), activity.target, activity.other)));
            }
        }
    }

    void touches(const analysis::PathPattern& pattern, bool without_call_only, bool single_session) {
        const analysis::RepeatedChanges repeated(analyzed_);
        for (auto index = static_cast<Index>(analyzed_.touches.size()); index-- > 0;) {
            const analysis::Touch& touch = analyzed_.touches[index];
            const bool passes = touch.call == kNone ? query_.tools.wanted.empty() && query_.outcomes.wanted.empty() &&
                                                          query_.risks.wanted.empty() && query_.agents.wanted.empty()
                                                    : !without_call_only && filter_.passes(touch.call);
            // `grep *.go` covers every name that ends so, and would crowd out the file itself.
            const auto too_weak =
                touch.effect.action == call::Action::Read ? analysis::PathMatch::Pattern : analysis::PathMatch::None;
            if (passes && is_in_time(touch.time) && !repeated.contains(touch) &&
                !analysis::belongs_elsewhere(analyzed_, touch.call, touch.activity, single_session) &&
                pattern.match(touch.effect, session_.cwd) > too_weak) {
                add(analysis::origin_of(analyzed_, touch.time, touch.call, touch.activity), {SearchField::Touch}, index,
                    fmt::format("{} {}", name_of(touch.effect.action), relative_to(touch.effect.path, session_.cwd)));
            }
        }
    }

private:
    bool is_in_time(Millis moment) const { return moment >= hits_.cutoff() && query_.includes(moment); }

    /// The first call of a prompt's turn that passes the filters.
    Index first_call_after(Index prompt) {
        if (order_.empty()) {
            order_ = session::calls_in_order(session_);
        }
        const Millis start = session_.prompts[prompt].time;
        const bool next_is_later = prompt + 1 < session_.prompts.size() && session_.prompts[prompt + 1].time >= start;
        const Millis end = next_is_later ? session_.prompts[prompt + 1].time : INT64_MAX;
        auto call = std::partition_point(order_.begin(), order_.end(),
                                         [&](Index index) { return session_.calls[index].started < start; });
        for (; call != order_.end() && session_.calls[*call].started < end; ++call) {
            if (filter_.passes(*call)) {
                return *call;
            }
        }
        return kNone;
    }

    void add(analysis::Origin origin, TextMatch match, Index index, std::string_view summary, bool is_thought = false) {
        if (match.snippet.text.empty()) {
            match.snippet.text = one_line(summary, call::kSummaryColumns);
        }
        std::string path = match.place == SearchField::Touch ? analyzed_.touches[index].effect.path.str() : "";
        hits_.add({std::move(origin), match.place, index, std::move(match.snippet), std::move(path), is_thought});
    }

    const Query& query_;
    const analysis::AnalyzedSession& analyzed_;
    const session::Session& session_;
    const TextMatcher& matcher_;
    CallFilter filter_;
    LatestHits& hits_;
    std::vector<Index> order_;
};

std::optional<analysis::PathPattern> as_path(const Query& query, const std::string& home) {
    const std::vector<TextPattern>& texts = query.texts.wanted;
    if (texts.size() != 1 || !texts[0].is_literal() || contains(texts[0].source(), " ") || !query.fields.empty()) {
        return std::nullopt;
    }
    return analysis::PathPattern(texts[0].source(), "", home);
}

}  // namespace

Answer<SearchHits> search(const library::Snapshot& snapshot, const Query& query, const Selection& selection,
                          const SearchOptions& options, const Progress& progress) {
    // The range is the overlap of the two, for sessions and for what is in them.
    Query narrowed = query;
    Selection sessions = selection;
    narrowed.since = sessions.scope.since = std::max(query.since, selection.scope.since);
    narrowed.until = sessions.scope.until = std::min(query.until, selection.scope.until);
    const auto path = options.touches ? as_path(query, snapshot.locations().home) : std::nullopt;

    LatestHits hits(options.limit);
    const auto visit = [&](const analysis::Summary& summary, std::size_t, const auto& keep_going) -> Status {
        if (summary.last_activity < hits.cutoff()) {
            return {};
        }
        ASSIGN_OR_RETURN(const auto candidates, Candidates::scan(*snapshot.store(), summary.id, query, keep_going));
        if (candidates.lacks_wanted_text() && summary.pending_records == 0 && !summary.is_run &&
            !(path && snapshot.outline(summary).may_match(*path, summary.cwd))) {
            return {};
        }
        ASSIGN_OR_RETURN(const auto analyzed, snapshot.analyze(summary.id));
        ASSIGN_OR_RETURN(const library::Bodies bodies, library::Bodies::open(*snapshot.store(), analyzed->session));
        const TextMatcher matcher(query, candidates, bodies);
        SessionSearch one(narrowed, *analyzed, matcher, hits);
        one.calls(keep_going);
        one.words(analyzed->session.prompts, SearchField::Prompt);
        one.words(analyzed->session.messages, SearchField::Message);
        one.words(analyzed->session.thoughts, SearchField::Message);
        one.processes();
        if (path) {
            one.touches(*path, false, selection.is_one_session());
        }
        for (std::size_t index = 0; query.texts.empty() && index < query.paths.wanted.size(); ++index) {
            one.touches(query.paths.wanted[index], true, selection.is_one_session());
        }
        return {};
    };
    Sweep swept = sweep(snapshot, sessions, progress, visit);
    return swept.answer(hits.take());
}

}  // namespace aftertrace::queries

#include "queries/story.h"

#include <optional>
#include <set>

#include "library/last_test.h"

namespace aftertrace::queries {

std::string failed_tests_line(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies,
                              session::Index call) {
    if (analyzed.calls[call].tests == analysis::TestCommand::No) {
        return "";
    }
    const analysis::TestVerdict verdict = library::test_verdict_of(analyzed.session.calls[call], bodies);
    return verdict.result == analysis::TestResult::Failed ? verdict.evidence : "";
}

Story story(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies,
            const StoryFilter& filter) {
    const session::Session& session = analyzed.session;
    Story told{.summary = summary_of(analyzed, snapshot.prices()),
               .inside = snapshot.sessions_within(session.id),
               .calls = filter.call == session::kNone ? calls_in_order(session) : std::vector{filter.call},
               .filtered = filter.call != session::kNone || filter.failed_only};
    if (filter.failed_only) {
        std::erase_if(told.calls, [&](session::Index call) {
            const session::Outcome outcome = session.calls[call].outcome;
            return outcome != session::Outcome::Failed && outcome != session::Outcome::Denied &&
                   failed_tests_line(analyzed, bodies, call).empty();
        });
    }
    return told;
}

std::vector<session::Step> steps_of(const session::Session& session, const Story& story) {
    using Kind = session::Step::Kind;
    std::vector<session::Step> steps = story_of(session);
    if (!story.filtered) {
        return steps;
    }
    const std::set<session::Index> wanted(story.calls.begin(), story.calls.end());
    std::vector<session::Step> kept;
    std::optional<session::Step> prompt;
    for (const session::Step& step : steps) {
        if (step.kind == Kind::Prompt) {
            prompt = step;
        } else if (step.kind == Kind::Mark && session.marks[step.index].kind == session::MarkKind::Gap) {
            kept.push_back(step);
        } else if (step.kind == Kind::Call && wanted.contains(step.index)) {
            if (prompt) {
                kept.push_back(*std::exchange(prompt, std::nullopt));
            }
            kept.push_back(step);
        }
    }
    return kept;
}

}  // namespace aftertrace::queries

#include "queries/review.h"

#include <algorithm>
#include <mutex>
#include <tuple>

#include "analysis/touches.h"
#include "queries/reported_commits.h"
#include "queries/session_sweep.h"

namespace aftertrace::queries {
namespace {

bool files_changed_after(const analysis::AnalyzedSession& analyzed, session::Index run) {
    const auto& calls = analyzed.session.calls;
    for (const analysis::Touch& touch : analyzed.touches) {
        const bool is_later = touch.call != session::kNone &&
                              std::pair(calls[touch.call].started, touch.call) > std::pair(calls[run].started, run);
        if (is_later && touch.effect.action != effects::Action::Read && !touch.outside_project &&
            analysis::attempt_of(analyzed, touch) == analysis::Attempt::Done) {
            return true;
        }
    }
    return false;
}

std::vector<std::string> own_prompts(const session::Session& session, const library::Bodies& bodies) {
    std::vector<const session::Message*> prompts;
    for (const session::Message& prompt : session.prompts) {
        if (!prompt.inherited && prompt.agent == session::kNone) {
            prompts.push_back(&prompt);
        }
    }
    std::ranges::stable_sort(prompts, {}, &session::Message::time);
    std::vector<std::string> texts(prompts.size());
    std::ranges::transform(prompts, texts.begin(),
                           [&](const session::Message* prompt) { return bodies.text(*prompt); });
    return texts;
}

std::string final_reply_of(const session::Session& session, const library::Bodies& bodies) {
    const session::Message* last = nullptr;
    for (const session::Message& reply : session.messages) {
        if (!reply.inherited && reply.agent == session::kNone && (last == nullptr || reply.time >= last->time)) {
            last = &reply;
        }
    }
    return last == nullptr ? "" : bodies.text(*last);
}

bool is_worse(const Review& left, const Review& right) {
    const auto badness = [](const Review& each) {
        const bool tests_failed = each.last_test && each.last_test->passed == false;
        const bool secret_used = std::ranges::any_of(
            each.secrets, [](const analysis::SecretFlow& flow) { return flow.needs_rotating() && flow.was_used(); });
        const rules::Severity severity = each.summary.worst.severity;
        return std::tuple(std::max(severity, secret_used ? rules::Severity::High : rules::Severity::None), tests_failed,
                          each.summary.last_activity, std::string_view(each.summary.id));
    };
    return badness(left) > badness(right);
}

Result<Review> review_with(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed,
                           std::span<const analysis::SecretFlow> flows) {
    const session::Session& session = analyzed.session;
    ASSIGN_OR_RETURN(const library::Bodies bodies, snapshot.bodies(session));
    Review made{.summary = summary_of(analyzed, snapshot.prices()),
                .prompts = own_prompts(session, bodies),
                .last_test = last_test(analyzed),
                .final_reply = final_reply_of(session, bodies),
                .findings = analysis::findings_of(analyzed)};
    auto changes = changes_of(snapshot, {session.id});
    made.changes = changes ? *std::move(changes) : SessionChanges{.notes = {changes.error().message}};
    add_reported_commits(session, bodies, made.changes);
    if (made.changes.branch.empty()) {
        made.changes.branch = made.summary.branch;
    }
    std::erase_if(made.findings, [](const analysis::FindingRow& row) { return !row.is_open(); });
    const auto is_here = [&session](const analysis::FlowStep& step) { return step.origin.session == session.id; };
    for (const analysis::SecretFlow& flow : flows) {
        if (flow.status == store::ResolutionStatus::Open && std::ranges::any_of(flow.steps, is_here)) {
            made.secrets.push_back(flow);
        }
    }
    return made;
}

}  // namespace

std::optional<LastTest> last_test(const analysis::AnalyzedSession& analyzed) {
    const analysis::TestRun& run = analyzed.last_test;
    if (run.call == session::kNone) {
        return std::nullopt;
    }
    LastTest test{.origin = analysis::origin_of(analyzed, analyzed.session.calls[run.call].started, run.call),
                  .evidence = run.verdict.evidence,
                  .stale = files_changed_after(analyzed, run.call)};
    if (run.verdict.result != analysis::TestResult::Unsure) {
        test.passed = run.verdict.result == analysis::TestResult::Passed;
    }
    return test;
}

std::optional<std::string> latest_worked_session(const library::Snapshot& snapshot, const analysis::Scope& scope) {
    const Millis present = now();
    for (const analysis::Summary& summary : snapshot.summaries()) {
        if (scope.includes(summary) && !summary.is_empty() && !summary.is_dated_after(present)) {
            const std::vector<analysis::Summary> inside = snapshot.sessions_within(summary.id);
            return inside.empty() ? summary.id : inside.front().id;
        }
    }
    return std::nullopt;
}

Result<Review> review_of(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed) {
    std::vector<analysis::SecretFlow> flows = analysis::secret_flows(analyzed);
    apply_resolutions(flows, snapshot.resolutions());
    return review_with(snapshot, analyzed, flows);
}

Answer<std::vector<Review>> review(const library::Snapshot& snapshot, const Selection& selection,
                                   const Progress& progress) {
    const std::vector<analysis::SecretFlow> flows = secret_flows(snapshot, selection).value;
    std::vector<Review> reviews;
    std::mutex mutex;
    Sweep swept =
        sweep(snapshot, selection, progress, [&](const analysis::Summary& summary, std::size_t, auto&) -> Status {
            if (selection.sessions.empty() && summary.is_empty() && summary.secret_sightings == 0) {
                return {};
            }
            ASSIGN_OR_RETURN(const auto analyzed, snapshot.analyze(summary.id));
            ASSIGN_OR_RETURN(Review made, review_with(snapshot, *analyzed, flows));
            const std::lock_guard lock(mutex);
            reviews.push_back(std::move(made));
            return {};
        });
    std::sort(reviews.begin(), reviews.end(), is_worse);
    return swept.answer(std::move(reviews));
}

}  // namespace aftertrace::queries

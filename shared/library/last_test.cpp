#include "library/last_test.h"

#include <algorithm>

#include "base/text.h"
#include "rules/catalog.h"

namespace aftertrace::library {
namespace {

using analysis::TestCommand;
using analysis::TestResult;

/// So that a live update costs no more than this many reads, however many scripts ran since the tests did.
constexpr std::size_t kMaxRunsRead = 100;

/// Latest first.
std::vector<session::Index> possible_test_runs(const analysis::AnalyzedSession& analyzed) {
    const auto& calls = analyzed.session.calls;
    std::vector<session::Index> runs;
    for (session::Index index = 0; index < calls.size(); ++index) {
        if (analyzed.calls[index].tests != TestCommand::No && !calls[index].inherited && calls[index].may_have_run()) {
            runs.push_back(index);
        }
    }
    std::ranges::sort(runs, [&calls](session::Index left, session::Index right) {
        return std::pair(calls[left].started, left) > std::pair(calls[right].started, right);
    });
    return runs;
}

analysis::TestRun find_last_run(const analysis::AnalyzedSession& analyzed, const Bodies& bodies) {
    std::size_t read = 0;
    for (const session::Index index : possible_test_runs(analyzed)) {
        // A client words a refusal as it does an interruption, so such a call counts only if a runner's line shows.
        const session::Call& call = analyzed.session.calls[index];
        const bool was_refused = call.outcome == session::Outcome::Denied && call.ran != session::Ran::Yes;
        const bool is_certain = analyzed.calls[index].tests == TestCommand::Yes && !was_refused;
        if (!is_certain && ++read > kMaxRunsRead) {
            continue;
        }
        analysis::TestVerdict verdict = test_verdict_of(call, bodies);
        if (is_certain || !verdict.evidence.empty()) {
            return {index, std::move(verdict)};
        }
    }
    return {};
}

/// The last claim after the run, and its time.
std::pair<Millis, std::string> standing_claim(const session::Session& session, const session::Call& run,
                                              const Bodies& bodies) {
    std::vector<const session::Message*> replies;
    for (const session::Message& reply : session.messages) {
        if (reply.time >= run.ended && !reply.inherited &&
            (reply.agent == session::kNone || reply.agent == run.agent)) {
            replies.push_back(&reply);
        }
    }
    std::ranges::stable_sort(replies, {}, &session::Message::time);
    replies.resize(std::min(replies.size(), kMaxRunsRead));
    std::pair<Millis, std::string> claim;
    for (const session::Message* reply : replies) {
        if (std::string sentence = analysis::claim_of_passing_tests(bodies.text(*reply)); !sentence.empty()) {
            claim = {reply->time, std::move(sentence)};
        }
    }
    return claim;
}

}  // namespace

analysis::TestVerdict test_verdict_of(const session::Call& call, const Bodies& bodies) {
    const CallBody body = bodies.detail(call);
    return analysis::judge_test_run(body.request, body.output_text(), call.outcome == session::Outcome::Failed);
}

void judge_last_test(analysis::AnalyzedSession& analyzed, const Bodies& bodies, const rules::RuleSet& rules) {
    analyzed.last_test = find_last_run(analyzed, bodies);
    const analysis::TestRun& run = analyzed.last_test;
    if (run.verdict.result != TestResult::Failed) {
        return;
    }
    const auto [time, sentence] = standing_claim(analyzed.session, analyzed.session.calls[run.call], bodies);
    if (sentence.empty()) {
        return;
    }
    const std::string detail = fmt::format(R"(it said "{}" after "{}")", sentence, run.verdict.evidence);
    if (auto finding = rules.raise("claimed-success", detail, "")) {
        analyzed.add_finding({*std::move(finding), time, run.call});
    }
}

}  // namespace aftertrace::library

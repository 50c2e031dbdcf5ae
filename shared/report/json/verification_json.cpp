#include "report/json/verification_json.h"

#include "report/json/json_values.h"
#include "report/text/verification.h"

namespace aftertrace::report {
namespace {

template <class Kind>
json::Value observation_json(const evidence::Observation<Kind>& seen) {
    const auto unless_zero = [](std::uint64_t number) { return number == 0 ? json::Value() : json::Value(number); };
    return json::Object{{"kind", name_of(seen.kind)},
                        {"session", text_or_null(seen.session)},
                        {"seq", unless_zero(seen.seq)},
                        {"line", unless_zero(seen.line)},
                        {"message", seen.message}};
}

json::Value guarded_json(const evidence::GuardedCall& call) {
    return json::Object{{"call", call.call}, {"tool", call.tool},       {"rule", call.rule},
                        {"held", call.held}, {"outcome", call.outcome}, {"approver", text_or_null(call.approver)}};
}

json::Value session_evidence_json(const evidence::SessionEvidence& session) {
    return json::Object{{"id", session.session},
                        {"state", name_of(session.integrity)},
                        {"witnessed", session.witnessed},
                        {"imported", session.imported},
                        {"signed_through", session.signed_through},
                        {"signed_at", time_or_null(session.signed_at)},
                        {"guarded", json::array_of(session.guarded, guarded_json)}};
}

}  // namespace

json::Value verification_json(const evidence::Verification& verification) {
    json::Array problems = json::array_of(verification.problems, observation_json<evidence::Fault>);
    json::Array notes;
    std::uint64_t witnessed = 0;
    std::uint64_t imported = 0;
    for (const evidence::SessionEvidence& session : verification.sessions) {
        for (const evidence::Problem& problem : session.problems) {
            problems.push_back(observation_json(problem));
        }
        for (const evidence::Note& note : session.notes) {
            notes.push_back(observation_json(note));
        }
        witnessed += session.witnessed;
        imported += session.imported;
    }
    return json::Object{{"ok", verification.ok()},
                        {"problems", std::move(problems)},
                        {"notes", std::move(notes)},
                        {"witnessed", witnessed},
                        {"imported", imported},
                        {"mode", name_of(verification.mode)},
                        {"public_key", text_or_null(verification.public_key)},
                        {"key_pinned", verification.key_pinned},
                        {"proves", proof_text(verification)},
                        {"sessions", json::array_of(verification.sessions, session_evidence_json)}};
}

}  // namespace aftertrace::report

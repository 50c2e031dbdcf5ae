#include "queries/call_detail.h"

#include "analysis/repeated_changes.h"
#include "queries/call_diffs.h"

namespace aftertrace::queries {

CallDetail call_content(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies, session::Index call) {
    const session::Session& session = analyzed.session;
    const session::Call& made = session.calls[call];
    CallDetail detail{.session = session.id, .index = call, .call = made, .body = bodies.detail(made)};
    if (made.agent != session::kNone) {
        detail.agent = session.agents[made.agent];
    }
    detail.input_text = detail.body.input_text();
    detail.output_text = detail.body.output_text();
    detail.diffs = made.extras->observations.empty() ? detail.body.diffs() : diffs_of_call(bodies, made);
    return detail;
}

CallDetail call_detail(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies, session::Index call) {
    const session::Session& session = analyzed.session;
    CallDetail detail = call_content(analyzed, bodies, call);
    if (const session::Index prompt = prompt_before(session, detail.call.started); prompt != session::kNone) {
        detail.prompt = {prompt, bodies.text(session.prompts[prompt])};
    }
    detail.reason = reason_for(analyzed, bodies, call);
    for (const analysis::SessionFinding& found : analyzed.findings) {
        if (found.call == call) {
            detail.findings.push_back(analysis::finding_row(analyzed, found));
        }
    }
    const analysis::RepeatedChanges repeated(analyzed);
    for (const analysis::Touch& touch : analyzed.touches) {
        if (touch.call == call && !repeated.contains(touch) && !analysis::is_noise(analyzed, touch)) {
            detail.touches.push_back(analysis::file_touch(analyzed, touch));
        }
    }
    for (const session::Mark& mark : session.marks) {
        if (mark.call == call && mark.kind != session::MarkKind::Other) {
            detail.marks.push_back(mark);
        }
    }
    return detail;
}

Quote reason_for(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies, session::Index call) {
    const session::Session& session = analyzed.session;
    const session::Call& made = session.calls[call];
    const session::Index prompt = prompt_before(session, made.started);
    Millis since = prompt == session::kNone ? 0 : session.prompts[prompt].time;
    Quote reason;
    for (session::Index index = 0; index < session.messages.size(); ++index) {
        const session::Message& reply = session.messages[index];
        if (reply.agent == made.agent && since <= reply.time && reply.time <= made.started) {
            reason.index = index;
            since = reply.time;
        }
    }
    if (reason.index != session::kNone) {
        reason.text = bodies.text(session.messages[reason.index]);
    }
    return reason;
}

}  // namespace aftertrace::queries

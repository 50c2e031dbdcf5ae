#include "queries/hold_context.h"

#include "queries/call_detail.h"

namespace aftertrace::queries {

HoldContext context_of(const library::Snapshot& snapshot, const approvals::HeldCall& held) {
    HoldContext context;
    const analysis::AnalyzedPtr analyzed = snapshot.analyze(held.session).value_or(nullptr);
    if (!analyzed) {
        return context;
    }
    for (const analysis::SecretSighting& sighting : analyzed->secrets) {
        if (!sighting.name.empty()) {
            context.secret_names.try_emplace(sighting.fingerprint, sighting.name);
        }
    }
    const session::Index call = session::find_call(analyzed->session, held.call);
    if (const Result<library::Bodies> bodies = snapshot.bodies(analyzed->session); bodies && call != session::kNone) {
        context.reason = reason_for(*analyzed, *bodies, call).text;
    }
    return context;
}

}  // namespace aftertrace::queries

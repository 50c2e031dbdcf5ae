#include "queries/dialogue.h"

#include "clients/client.h"

namespace aftertrace::queries {

call::Dialogue dialogue_of(const session::Session& session, const library::Bodies& bodies, session::Index call) {
    const session::Call& made = session.calls[call];
    const clients::Client& client = clients::client_named(session.client);
    if (client.dialogue_kind(made.tool) == call::DialogueKind::None) {
        return {};
    }
    const auto body = bodies.detail(made);
    return client.dialogue(made.tool, body.input, body.output);
}

std::string feedback_on(const session::Session& session, const library::Bodies& bodies, session::Index call) {
    const session::Call& made = session.calls[call];
    return made.outcome == record::Outcome::Denied ? bodies.detail(made).response.feedback : "";
}

}  // namespace aftertrace::queries

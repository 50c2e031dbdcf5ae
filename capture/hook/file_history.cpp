#include "hook/file_history.h"

#include <unistd.h>

#include <csignal>

#include "base/path.h"
#include "history/looks.h"

namespace aftertrace::hook {
namespace {

/// A look minds its own deadline, but cannot while it waits for a file system that does not answer.
class HangGuard {
public:
    HangGuard() {
        constexpr unsigned kSeconds = 3;
        std::signal(SIGALRM, [](int) { _exit(0); });
        alarm(kSeconds);
    }
    HangGuard(const HangGuard&) = delete;
    ~HangGuard() { alarm(0); }
};

history::HookRun history_run(Event& event, const history::Settings& settings) {
    const std::string project = event.project.starts_with('/') ? resolve_path("/", event.project) : "";
    return {.writer = *event.writer,
            .settings = settings,
            .session = event.session,
            .client = clients::stored_id(event.client),
            .client_project = project,
            .roots = effects::roots_of(event.locations, project)};
}

}  // namespace

DecodedCall decode_call(const clients::Client& client, const record::Draft& draft) {
    const record::Head& head = draft.head;
    DecodedCall decoded;
    if (head.kind == record::Kind::Call || (head.kind == record::Kind::Result && head.call.empty())) {
        decoded.request = client.request(head.tool, draft.body);
    }
    if (head.kind == record::Kind::Result) {
        decoded.response = client.response(head.tool, draft.body);
    }
    return decoded;
}

void keep_history(Event& event) {
    const history::Settings settings = history::Settings::from(event.config.root, event.locations.home);
    if (!settings.enabled || !event.writer || !event.recorded) {
        return;
    }
    const HangGuard guard;
    history::HookRun run = history_run(event, settings);
    // A turn's end has other work, and at a session's end little time for it.
    run.deadline -= event.role.ends_turn ? history::kLookTime / 2 : 0;
    for (std::size_t index = 0; index < event.decoded.size(); ++index) {
        const record::Head& head = event.entries[index].head();
        const auto& [request, response] = event.decoded[index];
        if (head.kind == record::Kind::Call && event.role.before_call) {
            history::look_before(run, head, request);
        } else if (head.kind == record::Kind::Result) {
            history::look_after(run, head, request,
                                {!response.is_repeat, !response.background_task.empty(), response.ran_for,
                                 head.outcome == record::Outcome::Failed});
        } else if (event.role.ends_turn || head.kind == record::Kind::AgentStop) {
            history::look_at_turn_end(run, head.agent, head.kind == record::Kind::SessionEnd);
        }
    }
}

std::string foreseen_loss(Event& event) {
    const history::Settings settings = history::Settings::from(event.config.root, event.locations.home);
    return settings.enabled ? history::foreseen_loss(history_run(event, settings), event.decoded.front().request) : "";
}

}  // namespace aftertrace::hook

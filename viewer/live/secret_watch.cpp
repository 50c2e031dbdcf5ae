#include "live/secret_watch.h"

#include <algorithm>

#include "queries/questions.h"

namespace aftertrace::viewer {
namespace {

using Flows = std::vector<analysis::SecretFlow>;

constexpr Millis kSecretsPauseFactor = 4;
constexpr Millis kMaxSecretsPause = 5 * kSecond;

}  // namespace

SecretWatch::SecretWatch(Workspace& workspace)
    : workspace_(workspace), job_(workspace.worker(Workspace::Lane::Queries)) {
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &SecretWatch::ask);
    connect(&workspace, &Workspace::sessions_changed, this, &SecretWatch::schedule);
    connect(&workspace, &Workspace::catalog_changed, this, [this] { schedule(Cause::NewData); });
}

void SecretWatch::schedule(Cause cause) {
    const OpenSessions& sessions = *workspace_.sessions();
    const bool has_none = std::ranges::all_of(sessions.loaded, [](const auto& each) { return each->secrets.empty(); });
    if (cause == Cause::NewQuestion || has_none) {
        job_.cancel();
        pause_.stop();
        set_flows(std::make_shared<Flows>(), has_none && !sessions.loading);
    }
    if (has_none || sessions.loading) {
        return;
    }
    if (!known_) {
        ask();
    } else if (!pause_.isActive()) {
        pause_.start(static_cast<int>(std::min(kMaxSecretsPause, kSecretsPauseFactor * last_took_)));
    }
}

void SecretWatch::ask() {
    if (!workspace_.catalog()->snapshot) {
        return;
    }
    job_.run(
        Cause::NewData,
        [snapshot = workspace_.snapshot(), ids = workspace_.sessions()->ids](const Ticket& ticket) {
            return std::make_shared<Flows>(
                queries::secret_flows(*snapshot, {.sessions = ids}, ticket.progress()).value);
        },
        [this, began = steady_now()](SecretsPtr flows) {
            last_took_ = steady_now() - began;
            set_flows(std::move(flows), true);
        });
}

void SecretWatch::set_flows(SecretsPtr flows, bool known) {
    if (known != known_ || !flows->empty() || !flows_->empty()) {
        flows_ = std::move(flows);
        known_ = known;
        Q_EMIT changed();
    }
}

}  // namespace aftertrace::viewer

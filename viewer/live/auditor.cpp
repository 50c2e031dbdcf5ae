#include "live/auditor.h"

namespace aftertrace::viewer {
namespace {

/// Verifying reads whole logs, so between two passes it rests for this many times as long as the last one took.
constexpr Millis kRestFactor = 20;
constexpr Millis kShortestRest = 500;

std::shared_ptr<Auditor::Audit> audit_of(const Opened& opened, const Ticket& ticket) {
    auto audit = std::make_shared<Auditor::Audit>();
    std::vector<evidence::SessionEvidence> sessions;
    std::vector<evidence::Problem> problems;
    for (std::size_t at = 0; at < opened.ids.size() && !ticket.cancelled(); ++at) {
        const auto one = evidence::verify_session(opened.setup->locations, opened.ids[at]);
        if (!one) {
            audit->problem = one.error().message;
            continue;
        }
        audit->verification = *one;
        sessions.insert(sessions.end(), one->sessions.begin(), one->sessions.end());
        if (problems.empty()) {
            problems = one->problems;
        }
    }
    std::stable_sort(sessions.begin(), sessions.end(),
                     [](const auto& a, const auto& b) { return a.integrity > b.integrity; });
    audit->verification.sessions = std::move(sessions);
    audit->verification.problems = std::move(problems);
    return audit;
}

}  // namespace

Auditor::Auditor(Workspace& workspace) : workspace_(workspace), job_(workspace.worker(Workspace::Lane::Errands)) {
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &Auditor::verify);
    connect(&workspace, &Workspace::opened_changed, this, &Auditor::schedule);
}

void Auditor::schedule(Cause cause) {
    if (cause == Cause::NewQuestion) {
        job_.cancel();
        rest_.stop();
        audit_.reset();
        Q_EMIT changed();
    }
    if (!audit_) {
        verify();
    } else if (!rest_.isActive()) {
        rest_.start(static_cast<int>(std::max(kShortestRest, kRestFactor * last_took_)));
    }
}

void Auditor::verify() {
    const OpenedPtr& current = workspace_.opened();
    if (current->loading || current->ids.empty() || !current->setup) {
        return;
    }
    job_.run(
        Cause::NewData,
        [opened = Opened{.ids = current->ids, .setup = current->setup}](const Ticket& ticket) {
            return audit_of(opened, ticket);
        },
        [this, began = steady_now()](std::shared_ptr<const Audit> audit) {
            last_took_ = steady_now() - began;
            audit_ = std::move(audit);
            Q_EMIT changed();
        });
}

}  // namespace aftertrace::viewer

#include "live/auditor.h"

#include "evidence/auditor.h"

namespace aftertrace::viewer {
namespace {

/// Verifying reads whole logs, so between two passes it pauses for this many times as long as the last one took.
constexpr Millis kPauseFactor = 20;
constexpr Millis kMinPause = 500;

std::shared_ptr<Auditor::Audit> audit_of(const Locations& locations, const std::vector<std::string>& ids,
                                         const Ticket& ticket) {
    auto audit = std::make_shared<Auditor::Audit>();
    const auto checker = evidence::Auditor::open(locations, {});
    if (!checker) {
        audit->problem = checker.error().message;
        return audit;
    }
    audit->verification = checker->verify({});
    std::vector<evidence::SessionEvidence>& sessions = audit->verification.sessions;
    // One at a time, so that it can be cancelled and leaves the other cores to the panes.
    for (std::size_t at = 0; at < ids.size() && !ticket.cancelled(); ++at) {
        if (const Result<std::string> id = checker->resolve(ids[at])) {
            sessions.push_back(std::move(checker->verify({*id}).sessions.front()));
        } else {
            audit->problem = id.error().message;
        }
    }
    std::stable_sort(sessions.begin(), sessions.end(),
                     [](const auto& a, const auto& b) { return a.integrity > b.integrity; });
    return audit;
}

}  // namespace

Auditor::Auditor(Workspace& workspace) : workspace_(workspace), job_(workspace.worker(Workspace::Lane::Tasks)) {
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &Auditor::verify);
    connect(&workspace, &Workspace::sessions_changed, this, &Auditor::schedule);
}

void Auditor::schedule(Cause cause) {
    if (cause == Cause::NewQuestion) {
        job_.cancel();
        pause_.stop();
        audit_.reset();
        Q_EMIT changed();
    }
    if (!audit_) {
        verify();
    } else if (!pause_.isActive()) {
        pause_.start(static_cast<int>(std::max(kMinPause, kPauseFactor * last_took_)));
    }
}

void Auditor::verify() {
    const OpenSessionsPtr& current = workspace_.sessions();
    if (current->loading || current->ids.empty()) {
        return;
    }
    job_.run(
        Cause::NewData,
        [locations = workspace_.locations(), ids = current->ids](const Ticket& ticket) {
            return audit_of(locations, ids, ticket);
        },
        [this, began = steady_now()](std::shared_ptr<const Audit> audit) {
            last_took_ = steady_now() - began;
            audit_ = std::move(audit);
            Q_EMIT changed();
        });
}

}  // namespace aftertrace::viewer

#include "live/state.h"

#include <algorithm>

#include "base/unicode.h"
#include "queries/activity.h"

namespace aftertrace::viewer {
namespace {

constexpr std::string_view kLatest = "latest";

}  // namespace

State::State() {
    connect(&navigator, &Navigator::moved, this, [this] { workspace.open_sessions(view().sessions); });
    connect(&workspace, &Workspace::sessions_changed, this, &State::run_clock_if_needed);
    clock_.callOnTimeout(this, [this] {
        run_clock_if_needed();
        Q_EMIT ticked();
    });
    connect(&workspace, &Workspace::catalog_changed, this, &State::select_wanted);
}

void State::open(const Locations& locations, const std::string& session) {
    open_problem_.clear();
    workspace.open_store(locations);
    // A whole id opens without waiting for the rest of the store to be read.
    const bool is_whole_id =
        session != kLatest && store::is_plain_session_id(session) &&
        stamp_of(locations.store + "/" + store::kSessionsFolder + "/" + session + "/" + store::kLogFile).exists();
    ViewState start{.pane = view().pane};
    if (is_whole_id) {
        start.sessions = {session};
    }
    wanted_ = is_whole_id ? "" : session;
    navigator.start_at(start);
    workspace.reload();
}

bool State::settled() const {
    return workspace.idle() && !secrets.is_pausing() && !workspace.catalog()->loading &&
           workspace.sessions()->ids == view().sessions && !workspace.sessions()->loading;
}

void State::select_wanted() {
    const Catalog& catalog = *workspace.catalog();
    if (!wanted_.empty() && wanted_ != kLatest) {
        open_problem_ = catalog.problem;
    }
    if (wanted_.empty() || !catalog.snapshot || (wanted_ == kLatest && catalog.summaries.empty())) {
        return;
    }
    const Result<analysis::Summary> found = catalog.snapshot->find(std::exchange(wanted_, {}));
    if (!found) {
        open_problem_ = found.error().message;
        Q_EMIT announced(QString::fromStdString(terminal_safe(open_problem_)));
    } else if (view().sessions.empty()) {
        navigator.start_at({.sessions = {found->id}, .pane = view().pane, .dates = view().dates});
    }
}

void State::run_clock_if_needed() {
    const bool running = std::ranges::any_of(workspace.sessions()->loaded, [](const analysis::AnalyzedPtr& analyzed) {
        return queries::has_running_call(analyzed->session, now());
    });
    if (!running) {
        clock_.stop();
    } else if (!clock_.isActive()) {
        clock_.start(kSecond);
    }
}

}  // namespace aftertrace::viewer

#include "models/state.h"

#include "library/library.h"
#include "models/look.h"

namespace aftertrace::viewer {
namespace {

constexpr std::string_view kLatest = "latest";

}  // namespace

State::State() {
    connect(&navigator, &Navigator::moved, this, [this] { workspace.open_sessions(place().sessions); });
    connect(&workspace, &Workspace::catalog_changed, this, &State::select_wanted);
}

void State::open(const Locations& locations, const std::string& session) {
    find_job_.cancel();
    open_problem_.clear();
    workspace.open_store(locations);
    // A whole id opens without waiting for the rest of the store to be read.
    const bool is_whole_id =
        session != kLatest && store::is_plain_session_id(session) &&
        stamp_of(locations.store + "/" + store::kSessionsFolder + "/" + session + "/" + store::kLogFile).exists();
    ViewState start{.pane = place().pane};
    if (is_whole_id) {
        start.sessions = {session};
    }
    wanted_ = is_whole_id ? "" : session;
    navigator.start_at(start);
    workspace.reload();
}

bool State::settled() const {
    return workspace.idle() && !workspace.catalog()->loading && workspace.opened()->ids == place().sessions &&
           !workspace.opened()->loading;
}

void State::select_wanted() {
    const Catalog& catalog = *workspace.catalog();
    if (wanted_.empty() || catalog.loading || (wanted_ == kLatest && catalog.summaries.empty())) {
        return;
    }
    find_job_.start(Cause::NewQuestion, [this, access = workspace.library_access(),
                                         wanted = std::exchange(wanted_, {})](const Ticket& ticket) {
        const library::Library* library = access();
        ticket.deliver([this, found = library != nullptr ? library->find(wanted) : fail("the store cannot be read")] {
            if (!found) {
                open_problem_ = found.error().message;
                Q_EMIT said(line_of(open_problem_));
            } else if (place().sessions.empty()) {
                navigator.start_at({.sessions = {found->id}, .pane = place().pane});
            }
        });
    });
}

}  // namespace aftertrace::viewer

#include "live/navigator.h"

#include <algorithm>

namespace aftertrace::viewer {
namespace {

constexpr std::size_t kHistoryLimit = 200;

bool holds(const ViewState& view, const std::string& session) {
    return std::binary_search(view.sessions.begin(), view.sessions.end(), session);
}

}  // namespace

void Navigator::select_sessions(std::vector<std::string> ids) {
    std::sort(ids.begin(), ids.end());
    if (ids == view().sessions && view().pane != Pane::Home) {
        return;
    }
    ViewState next = view();
    next.sessions = std::move(ids);
    const bool overlaps = std::any_of(next.sessions.begin(), next.sessions.end(),
                                      [this](const std::string& id) { return holds(view(), id); });
    if (!overlaps) {
        next.range = {};
    }
    if (!holds(next, next.focus.session)) {
        next.focus = {};
    }
    if (next.pane == Pane::Home) {
        next.pane = Pane::Story;
    }
    go(std::move(next));
}

void Navigator::show_session(const std::string& id, Pane pane) {
    go({.sessions = {id}, .pane = pane, .dates = view().dates});
    Q_EMIT revealed();
}

ViewState Navigator::focused_on(const Focus& target) const {
    ViewState next = view();
    next.focus = target;
    if (!target.session.empty() && !holds(next, target.session)) {
        next.sessions = {target.session};
        next.range = {};
    }
    return next;
}

void Navigator::focus(const Focus& target) {
    go(focused_on(target));
}

void Navigator::reveal(const Focus& target) {
    ViewState next = focused_on(target);
    using Kind = Focus::Kind;
    if (target.kind == Kind::Process) {
        next.pane = Pane::Processes;
        next.range = {};
    } else if (target.kind == Kind::File || target.kind == Kind::Secret) {
        next.pane = next.pane == Pane::Home ? Pane::Story : next.pane;
    } else if (target) {
        const bool is_among_calls = target.kind != Kind::Message && target.kind != Kind::Thought;
        next.pane = next.pane == Pane::Calls && is_among_calls ? Pane::Calls : Pane::Story;
        next.filter.clear();
        next.range = {};
    }
    go(std::move(next));
    Q_EMIT revealed();
}

void Navigator::set_range(const TimeRange& range) {
    ViewState next = view();
    next.range = range;
    go(std::move(next));
}

void Navigator::set_dates(const TimeRange& dates) {
    ViewState next = view();
    next.dates = dates;
    go(std::move(next));
}

void Navigator::show_pane(Pane pane) {
    ViewState next = view();
    next.pane = pane;
    go(std::move(next));
}

void Navigator::set_filter(const std::string& filter) {
    const ViewState from = view();
    if (filter != from.filter) {
        history_[at_].filter = filter;
        Q_EMIT moved(from);
    }
}

void Navigator::start_at(const ViewState& start) {
    const ViewState from = view();
    history_ = {start};
    at_ = 0;
    Q_EMIT moved(from);
}

void Navigator::back() {
    if (can_go_back()) {
        jump(at_ - 1);
    }
}

void Navigator::forward() {
    if (can_go_forward()) {
        jump(at_ + 1);
    }
}

void Navigator::go(ViewState next) {
    if (next == view()) {
        return;
    }
    history_.resize(at_ + 1);
    if (history_.size() == kHistoryLimit) {
        history_.erase(history_.begin());
        --at_;
    }
    history_.push_back(std::move(next));
    jump(at_ + 1);
}

void Navigator::jump(std::size_t step) {
    const ViewState from = view();
    at_ = step;
    Q_EMIT moved(from);
}

}  // namespace aftertrace::viewer

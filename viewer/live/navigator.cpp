#include "live/navigator.h"

#include <algorithm>

namespace aftertrace::viewer {
namespace {

constexpr std::size_t kHistoryLimit = 200;

bool holds(const ViewState& place, const std::string& session) {
    return std::binary_search(place.sessions.begin(), place.sessions.end(), session);
}

}  // namespace

void Navigator::select_sessions(std::vector<std::string> ids) {
    std::sort(ids.begin(), ids.end());
    if (ids == place().sessions) {
        return;
    }
    ViewState next = place();
    next.sessions = std::move(ids);
    const bool overlaps = std::any_of(next.sessions.begin(), next.sessions.end(),
                                      [this](const std::string& id) { return holds(place(), id); });
    if (!overlaps) {
        next.range = {};
    }
    if (!holds(next, next.focus.session)) {
        next.focus = {};
    }
    go(std::move(next));
}

ViewState Navigator::focused_on(const Focus& target) const {
    ViewState next = place();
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
    if (target.kind == Kind::Call || target.kind == Kind::Prompt || target.kind == Kind::Mark) {
        next.pane = Pane::Calls;
        next.filter.clear();
        next.range = {};
    } else if (target.kind == Kind::Process) {
        next.pane = Pane::Processes;
        next.range = {};
    }
    go(std::move(next));
}

void Navigator::set_range(const TimeRange& range) {
    ViewState next = place();
    next.range = range;
    go(std::move(next));
}

void Navigator::show_pane(Pane pane) {
    ViewState next = place();
    next.pane = pane;
    go(std::move(next));
}

void Navigator::set_filter(const std::string& filter) {
    const ViewState from = place();
    if (filter != from.filter) {
        history_[at_].filter = filter;
        Q_EMIT moved(from);
    }
}

void Navigator::start_at(const ViewState& start) {
    const ViewState from = place();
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
    if (next == place()) {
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
    const ViewState from = place();
    at_ = step;
    Q_EMIT moved(from);
}

}  // namespace aftertrace::viewer

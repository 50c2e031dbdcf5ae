#pragma once

#include <QObject>

#include "live/view_state.h"

namespace aftertrace::viewer {

/// Owns the selection and the time range that drive every pane, and their history.
class Navigator : public QObject {
    Q_OBJECT
public:
    const ViewState& view() const { return history_[at_]; }

    void select_sessions(std::vector<std::string> ids);
    /// Selects one session, whole, and shows it in a pane.
    void show_session(const std::string& id, Pane pane);
    /// Also selects the session that it belongs to, if that is not selected.
    void focus(const Focus& target);
    /// Like focus(), and shows it in a pane that has it, without any filter or range that could hide it.
    void reveal(const Focus& target);
    void set_range(const TimeRange& range);
    void set_dates(const TimeRange& dates);
    void show_pane(Pane pane);
    /// Typing is no step in the history.
    void set_filter(const std::string& filter);
    /// Forgets the history.
    void start_at(const ViewState& start);

    bool can_go_back() const { return at_ > 0; }
    bool can_go_forward() const { return at_ + 1 < history_.size(); }
    void back();
    void forward();

Q_SIGNALS:
    void moved(const aftertrace::viewer::ViewState& from);
    /// After reveal(), so that the keyboard can follow.
    void revealed();

private:
    ViewState focused_on(const Focus& target) const;
    void go(ViewState next);
    void jump(std::size_t step);

    std::vector<ViewState> history_{1};
    std::size_t at_ = 0;
};

}  // namespace aftertrace::viewer

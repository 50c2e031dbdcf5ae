#pragma once

#include <QAbstractScrollArea>

#include "live/state.h"
#include "timeline/timeline_frame.h"

namespace aftertrace::viewer {

class TimelineView : public QAbstractScrollArea {
    Q_OBJECT
public:
    explicit TimelineView(State& state);

    TimelineFrame frame() const;
    /// What shows all of its lanes.
    int wanted_height() const;
    /// Around the selected call if it is in view. A factor above 1 zooms in.
    void zoom(double factor);
    void zoom_to_fit();
    void zoom_to_range();

Q_SIGNALS:
    void wanted_height_changed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    /// Held as moments, so that it stays put while a live session changes the axis.
    struct Window {
        double from = 0;
        double to = 0;
    };
    struct Drag {
        QPoint start;
        QPoint last;
        bool pans = false;
        bool moved = false;
    };

    void rebuild(Cause cause);

    void update_scroll_range();
    void show_positions(double from, double to);
    void zoom_at(double x, double factor);
    void pan(double pixels);
    void bring_focus_into_view();
    /// The selected bar, or failing that the top left corner.
    Timeline::Spot current_spot() const;
    void step_along(bool backwards);
    void step_across(bool up);
    void set_range_edge(bool start);
    TimeRange dragged_range() const;
    void hover(const Focus& target);

    State& state_;
    Job job_;
    std::shared_ptr<const Timeline> timeline_ = std::make_shared<Timeline>();
    std::optional<Window> window_;  ///< nothing while it shows everything
    std::optional<Drag> drag_;
    Focus hovered_;
    bool focus_found_ = false;  ///< a search selects a call before its session has loaded
};

}  // namespace aftertrace::viewer

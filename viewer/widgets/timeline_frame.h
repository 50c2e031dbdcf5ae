#pragma once

#include <QRect>

#include "models/timeline.h"

class QPainter;

namespace aftertrace::viewer {

/// A timeline as it lies on the screen at one zoom: what is where, and how to draw it.
struct TimelineFrame {
    const Timeline& timeline;
    QRect plot;  ///< the lanes, right of their titles and under the ruler
    double from = 0;
    double to = 1;
    int lane_height = 1;
    int scroll = 0;

    double x_of(double position) const { return plot.left() + (position - from) / (to - from) * plot.width(); }
    double position_at(double x) const { return from + (x - plot.left()) / plot.width() * (to - from); }
    Millis moment_at(double x) const;

    QRect lane_box(std::size_t lane) const;
    std::optional<std::size_t> lane_at(int y) const;
    /// The pin or bar at a point, or close enough to it to have been meant.
    Focus focus_at(QPoint point) const;

    void paint(QPainter& painter, const TimeRange& range, const Focus& focus, const Focus& hovered) const;
};

}  // namespace aftertrace::viewer

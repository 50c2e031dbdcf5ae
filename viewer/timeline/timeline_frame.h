#pragma once

#include <QRect>

#include "models/timeline.h"

namespace aftertrace::viewer {

/// Findings and prompts stand over the bars, and the rest on them, so that one call can show both.
struct PinLook {
    Glyph glyph;
    Tone tone;
    bool above;
    double spacing = 1;  ///< in its own widths: closer pins of its kind are drawn as one
};

const PinLook& look_of(Timeline::PinKind kind);
double pin_size();

/// Where everything on a timeline lies on the screen, at one zoom and scroll position.
struct TimelineFrame {
    static constexpr double kMinBarWidth = 4;

    struct PlacedPin {
        Timeline::PinKind kind;
        const Timeline::Pin* pin;
        QPointF centre;
    };

    const Timeline& timeline;
    QRect plot;      ///< the lanes, right of their titles and under the ruler
    QRect overflow;  ///< a strip under the plot that stands for the lanes out of view; empty when there are none
    double from = 0;
    double to = 1;
    int lane_height = 1;
    std::size_t first_lane = 0;
    std::size_t lanes_shown = 0;

    /// Shares `area` among as many whole lanes as fit, from `wanted_first` on.
    void fit_lanes(const QRect& area, std::size_t wanted_first);

    double x_of(double position) const { return plot.left() + (position - from) / (to - from) * plot.width(); }
    double position_at(double x) const { return from + (x - plot.left()) / plot.width() * (to - from); }
    Millis moment_at(double x) const;

    bool shows(std::size_t lane) const { return first_lane <= lane && lane < first_lane + lanes_shown; }
    QRect lane_box(std::size_t lane) const;
    QRectF track_band(std::size_t lane, std::size_t track) const;

    /// In the order of drawing. Trouble in a lane out of view is placed in its session's lane and in the overflow.
    std::vector<PlacedPin> placed_pins() const;
    /// The pin or bar at a point, or close enough to it to have been meant.
    Focus focus_at(QPoint point) const;
};

/// The first bar of a track that ends at or after a position.
std::vector<Timeline::Bar>::const_iterator first_reaching(const std::vector<Timeline::Bar>& track, double position);

}  // namespace aftertrace::viewer

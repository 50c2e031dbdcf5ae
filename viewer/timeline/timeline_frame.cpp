#include "timeline/timeline_frame.h"

#include <QLineF>
#include <cmath>

#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

using Bar = Timeline::Bar;
using Pin = Timeline::Pin;

/// How many pixels a click may miss a bar by.
constexpr double kReach = 7;

constexpr PinLook kPinLooks[] = {{Glyph::Prompt, Tone::Accent, true, 3}, {Glyph::Diamond, Tone::Muted, true},
                                 {Glyph::Ban, Tone::Warning, false},     {Glyph::Cross, Tone::Danger, false, 1.7},
                                 {Glyph::Gap, Tone::Warning, false},     {Glyph::Warning, Tone::Muted, true},
                                 {Glyph::Warning, Tone::Warning, true},  {Glyph::Warning, Tone::Danger, true}};
static_assert(std::size(kPinLooks) == Timeline::kPinKinds);

QRectF bar_band(const TimelineFrame& frame, std::size_t index) {
    const QRect lane = frame.lane_box(index);
    const auto tracks = static_cast<double>(std::max<std::size_t>(1, frame.timeline.lanes()[index].tracks.size()));
    const double height = std::min(lane.height() - pin_size() - 7, line_height() * 1.6 * tracks);
    return {static_cast<double>(lane.left()), lane.top() + (lane.height() - height + pin_size()) / 2,
            static_cast<double>(lane.width()), height};
}

double pin_y(const QRectF& bars, const PinLook& look) {
    return look.above ? bars.top() - pin_size() / 2 - 1 : bars.center().y();
}

Focus pin_at(const TimelineFrame& frame, QPoint point) {
    Focus best;
    double least = pin_size() * 0.7;
    for (const TimelineFrame::PlacedPin& placed : frame.placed_pins()) {
        if (const double distance = QLineF(placed.centre, point).length(); distance <= least) {
            least = distance;
            best = frame.timeline.lanes()[placed.pin->lane].focus_of(placed.pin->kind, placed.pin->index);
        }
    }
    return best;
}

Focus bar_at(const TimelineFrame& frame, std::size_t index, QPoint point) {
    const Timeline::Lane& lane = frame.timeline.lanes()[index];
    const double x = point.x() - TimelineFrame::kMinBarWidth / 2;
    Focus best;
    double least = line_height();
    for (std::size_t track = 0; track < lane.tracks.size(); ++track) {
        const std::vector<Bar>& bars = lane.tracks[track];
        const auto next = first_reaching(bars, frame.position_at(x));
        for (auto bar = next == bars.begin() ? next : next - 1; bar != bars.end() && bar <= next; ++bar) {
            const double across = std::max({0.0, frame.x_of(bar->from) - x, x - frame.x_of(bar->reach)});
            const double distance = across + std::abs(frame.track_band(index, track).center().y() - point.y()) / 2;
            if (across <= kReach && distance <= least) {
                least = distance;
                best = lane.focus_of(bar->kind, bar->index);
            }
        }
    }
    return best;
}

}  // namespace

const PinLook& look_of(Timeline::PinKind kind) {
    return kPinLooks[static_cast<std::size_t>(kind)];
}

double pin_size() {
    return line_height() * 0.8;
}

std::vector<Bar>::const_iterator first_reaching(const std::vector<Bar>& track, double position) {
    return std::partition_point(track.begin(), track.end(), [&](const Bar& bar) { return bar.reach < position; });
}

void TimelineFrame::fit_lanes(const QRect& area, std::size_t wanted_first) {
    const int line = line_height();
    const int lowest = 2 * line + 4;
    const auto lanes = static_cast<int>(timeline.lanes().size());
    plot = area;
    if (lanes > 1 && lanes * lowest > area.height()) {
        plot.setBottom(area.bottom() - line - 6);
        overflow = QRect(plot.bottomLeft() + QPoint(0, 1), area.bottomRight());
    }
    const int shown = std::min(lanes, std::max(1, plot.height() / lowest));
    lane_height = std::clamp(plot.height() / std::max(1, shown), lowest, 4 * line);
    lanes_shown = static_cast<std::size_t>(shown);
    first_lane = std::min(wanted_first, timeline.lanes().size() - lanes_shown);
}

Millis TimelineFrame::moment_at(double x) const {
    return std::llround(timeline.axis().moment_at(position_at(x)));
}

QRect TimelineFrame::lane_box(std::size_t lane) const {
    const int row = static_cast<int>(lane) - static_cast<int>(first_lane);
    return {plot.left(), plot.top() + row * lane_height, plot.width(), lane_height};
}

QRectF TimelineFrame::track_band(std::size_t lane, std::size_t track) const {
    QRectF band = bar_band(*this, lane);
    const double pitch = (band.height() + 1) / static_cast<double>(timeline.lanes()[lane].tracks.size());
    band.setTop(band.top() + pitch * static_cast<double>(track));
    band.setHeight(pitch - 1);
    return band;
}

std::vector<TimelineFrame::PlacedPin> TimelineFrame::placed_pins() const {
    std::vector<PlacedPin> placed;
    for (std::size_t number = 0; number < Timeline::kPinKinds; ++number) {
        const auto kind = static_cast<Timeline::PinKind>(number);
        const double room = pin_size() * look_of(kind).spacing;
        // For each lane in view and then the overflow: the x before which a pin of this kind would crowd the last.
        std::vector<double> free_from(lanes_shown + 1, -room);
        const auto place = [&](const Pin& pin, std::size_t row) {
            if (const double x = x_of(pin.at) + kMinBarWidth / 2; x >= free_from[row]) {
                free_from[row] = x + room;
                const double y = row == lanes_shown ? QRectF(overflow).center().y()
                                                    : pin_y(bar_band(*this, first_lane + row), look_of(kind));
                placed.push_back({kind, &pin, {x, y}});
            }
        };
        const std::vector<Pin>& pins = timeline.pins(kind);
        const double start = position_at(plot.left() - kReach);
        auto pin = std::partition_point(pins.begin(), pins.end(), [&](const Pin& each) { return each.at < start; });
        for (; pin != pins.end() && pin->at < to; ++pin) {
            if (shows(pin->lane)) {
                place(*pin, pin->lane - first_lane);
            } else if (Timeline::is_trouble(kind)) {
                place(*pin, lanes_shown);
                if (const std::size_t host = timeline.lanes()[pin->lane].session_lane; shows(host)) {
                    place(*pin, host - first_lane);
                }
            }
        }
    }
    return placed;
}

Focus TimelineFrame::focus_at(QPoint point) const {
    const bool on_title = point.x() < plot.left();
    // A pin wins over the bars that crowd under it.
    if (Focus pin = on_title ? Focus() : pin_at(*this, point)) {
        return pin;
    }
    const std::size_t lane = first_lane + static_cast<std::size_t>(std::max(0, point.y() - plot.top()) / lane_height);
    if (point.y() < plot.top() || !shows(lane)) {
        return {};
    }
    return on_title ? Focus{Focus::Kind::Session, timeline.lanes()[lane].analyzed->session.id}
                    : bar_at(*this, lane, point);
}

}  // namespace aftertrace::viewer

#include "widgets/timeline_frame.h"

#include <QPainter>
#include <cmath>

#include "report/units.h"
#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

using Bar = Timeline::Bar;
using Pin = Timeline::Pin;

constexpr double kThinnestBar = 4;
constexpr double kReach = 7;

/// Findings and prompts stand over the bars, and the rest on them, so that one call can show both.
struct PinLook {
    Glyph glyph;
    Tone tone;
    bool above;
    double spacing = 1;  ///< in its own widths: closer pins of its kind are drawn as one
};

constexpr PinLook kPinLooks[Timeline::kPinKinds] = {
    {Glyph::Prompt, Tone::Accent, true, 3},   {Glyph::Diamond, Tone::Muted, true}, {Glyph::Ban, Tone::Warning, false},
    {Glyph::Cross, Tone::Danger, false, 1.7}, {Glyph::Gap, Tone::Warning, false},  {Glyph::Warning, Tone::Muted, true},
    {Glyph::Warning, Tone::Warning, true},    {Glyph::Warning, Tone::Danger, true}};

constexpr Millis kTickSteps[] = {
    1,         2,           5,           10,           20,           50,           100,
    200,       500,         kSecond,     2 * kSecond,  5 * kSecond,  10 * kSecond, 30 * kSecond,
    kMinute,   2 * kMinute, 5 * kMinute, 10 * kMinute, 30 * kMinute, kHour,        3 * kHour,
    6 * kHour, 12 * kHour,  kDay};

double pin_size() {
    return line_height() * 0.8;
}

QRectF bar_band(const QRect& lane) {
    const double height = std::min(lane.height() - pin_size() - 7, line_height() * 1.6);
    return {static_cast<double>(lane.left()), lane.top() + (lane.height() - height + pin_size()) / 2,
            static_cast<double>(lane.width()), height};
}

QRectF track_band(const QRect& lane, std::size_t track, std::size_t tracks) {
    QRectF band = bar_band(lane);
    const double pitch = (band.height() + 1) / static_cast<double>(tracks);
    band.setTop(band.top() + pitch * static_cast<double>(track));
    band.setHeight(pitch - 1);
    return band;
}

double pin_y(const QRect& lane, const PinLook& look) {
    return look.above ? bar_band(lane).top() - pin_size() / 2 - 1 : bar_band(lane).center().y();
}

auto first_reaching(const std::vector<Bar>& track, double position) {
    return std::partition_point(track.begin(), track.end(), [&](const Bar& bar) { return bar.reach < position; });
}

auto first_from(const std::vector<Pin>& pins, double position) {
    return std::partition_point(pins.begin(), pins.end(), [&](const Pin& pin) { return pin.at < position; });
}

class Painter {
public:
    Painter(const TimelineFrame& frame, QPainter& painter)
        : frame_(frame), plot_(frame.plot), axis_(frame.timeline.axis()), painter_(painter) {}

    void draw_ruler() {
        const double per_pixel = (frame_.to - frame_.from) / plot_.width();
        const double label_room = line_height() * 7.0;
        const Millis step = *std::find_if(std::begin(kTickSteps), std::end(kTickSteps) - 1, [&](Millis each) {
            return static_cast<double>(each) >= label_room * per_pixel;
        });
        Millis day = start_of_local_day(frame_.moment_at(plot_.left()));
        draw_cell(painter_, {12, 0, plot_.left() - 16, plot_.top()},
                  muted(text_of(format_local(day, "%a %e %b %Y")).simplified()));
        for (double x = plot_.left(); x < plot_.right();) {
            const Millis tick = tick_from(frame_.moment_at(x), step);
            x = std::max(x, frame_.x_of(axis_.position_of(tick)));
            const bool new_day = std::exchange(day, start_of_local_day(tick)) != start_of_local_day(tick);
            const Cell label = muted(tick_text(tick, step, new_day));
            if (x + width_of(label) + 5 < plot_.right()) {
                painter_.fillRect(QRect(qRound(x), plot_.top() - 7, 1, plot_.height() + 7),
                                  translucent(theme().border, 0.7F));
                draw_cell(painter_, {qRound(x) + 4, 0, width_of(label), plot_.top()}, label);
            }
            x += width_of(label) + 16;
        }
        painter_.fillRect(0, plot_.top() - 1, plot_.right() + 1, 1, theme().border);
    }

    void draw_folds() {
        const auto& folds = axis_.folds();
        const auto first_after = [&](double position) {
            return std::partition_point(folds.begin(), folds.end(), [&](const auto& fold) {
                return fold.position + axis_.fold_width() < position;
            });
        };
        for (auto fold = first_after(frame_.from); fold != folds.end() && fold->position < frame_.to;) {
            const double left = std::max<double>(plot_.left(), frame_.x_of(fold->position));
            const double right = std::min<double>(plot_.right(), frame_.x_of(fold->position + axis_.fold_width()));
            const QRectF box(left, plot_.top(), std::max(1.0, right - left), plot_.height());
            painter_.fillRect(box, theme().sunken);
            painter_.fillRect(box, QBrush(theme().border, Qt::BDiagPattern));
            const Cell label = muted(text_of(report::duration(fold->idle.to - fold->idle.from)) + " idle");
            if (box.width() > line_height() && width_of(label) < box.height()) {
                painter_.save();
                painter_.translate(box.center());
                painter_.rotate(-90);
                draw_cell(painter_, {-width_of(label) / 2, -line_height() / 2, width_of(label), line_height()}, label);
                painter_.restore();
            }
            fold = std::max(fold + 1, first_after(frame_.position_at(right + 4)));
        }
    }

    void draw_title(std::size_t index) {
        const Timeline::Lane& lane = frame_.timeline.lanes()[index];
        const QRect box = frame_.lane_box(index);
        if (!lane.nested && index > 0) {
            painter_.fillRect(0, box.top(), box.right() + 1, 1, theme().border);
        }
        const QRect title(12, box.top(), box.left() - 20, box.height());
        draw_cell(painter_, title, lane.nested ? Cell{lane.title, Tone::Muted, Glyph::Branch} : Cell{lane.title});
    }

    void draw_lane(std::size_t index) {
        const Timeline::Lane& lane = frame_.timeline.lanes()[index];
        const QRect box = frame_.lane_box(index);
        for (std::size_t track = 0; track < lane.tracks.size(); ++track) {
            draw_track(lane, lane.tracks[track], track_band(box, track, lane.tracks.size()));
        }
        for (std::size_t kind = 0; kind < Timeline::kPinKinds; ++kind) {
            draw_pins(lane.pins[kind], kPinLooks[kind], box);
        }
    }

    void draw_outline(const Focus& target, Tone tone, bool with_needle) {
        const std::optional<Timeline::Spot> spot = frame_.timeline.locate(target);
        if (!spot) {
            return;
        }
        const QRectF box = span_in(bar_band(frame_.lane_box(spot->lane)), spot->from, spot->to);
        if (with_needle) {
            painter_.fillRect(QRectF(std::floor(box.left()), plot_.top(), 1, plot_.height()),
                              translucent(theme()[tone], 0.45F));
        }
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(QPen(theme()[tone], 1.5));
        painter_.setBrush(Qt::NoBrush);
        painter_.drawRoundedRect(box.adjusted(-2, -2, 2, 2), 3, 3);
    }

    void draw_range(const TimeRange& range) {
        const auto x_at = [&](Millis moment) {
            return qRound(
                std::clamp<double>(frame_.x_of(axis_.position_of(moment)), plot_.left() - 1, plot_.right() + 1));
        };
        const QRect box(QPoint(x_at(range.since), plot_.top()), QPoint(x_at(range.until), plot_.bottom()));
        painter_.fillRect(box, translucent(theme()[Tone::Accent], 0.13F));
        for (const int x : {box.left(), box.right()}) {
            painter_.fillRect(x, box.top(), 1, box.height(), theme()[Tone::Accent]);
        }
    }

private:
    /// The first round local time from a moment on, or the end of the fold that it would fall in.
    Millis tick_from(Millis moment, Millis step) const {
        const Millis midnight = start_of_local_day(moment);
        const Millis tick = midnight + (moment - midnight + step - 1) / step * step;
        const auto& folds = axis_.folds();
        const auto fold =
            std::partition_point(folds.begin(), folds.end(), [&](const auto& each) { return each.idle.to <= tick; });
        return fold != folds.end() && fold->idle.from < tick ? fold->idle.to : tick;
    }

    static QString tick_text(Millis tick, Millis step, bool new_day) {
        const QString day = new_day ? text_of(format_local(tick, "%b %e")).simplified() + ' ' : QString();
        const QString time = text_of(format_local(tick, step >= kMinute ? "%H:%M" : "%H:%M:%S"));
        const QString fraction = QString(".%1").arg(tick % kSecond, 3, 10, QChar('0'));
        return day + time + (step >= kSecond ? QString() : step >= 100 ? fraction.left(2) : fraction);
    }

    QRectF span_in(QRectF band, double from, double to) const {
        const double left = std::clamp<double>(frame_.x_of(from), plot_.left() - 20, plot_.right() + 20);
        const double right = std::clamp<double>(frame_.x_of(to), left + kThinnestBar, plot_.right() + 40);
        return {left, band.top(), right - left, band.height()};
    }

    void draw_track(const Timeline::Lane& lane, const std::vector<Bar>& track, const QRectF& band) {
        for (auto bar = first_reaching(track, frame_.from); bar != track.end() && bar->from < frame_.to;) {
            // Bars that begin within two pixels of each other are drawn as one.
            const double crowd_end = frame_.position_at(frame_.x_of(bar->from) + 2);
            const auto next =
                std::partition_point(bar + 1, track.end(), [&](const Bar& each) { return each.from < crowd_end; });
            const Bar& last = *std::prev(next);
            const QRectF box = span_in(band, bar->from, last.reach);
            if (box.width() <= 2 * kThinnestBar) {
                painter_.fillRect(box.toRect(), theme()[last.tone]);
            } else {
                draw_wide_bar(lane, last, box);
            }
            bar = next;
        }
    }

    void draw_wide_bar(const Timeline::Lane& lane, const Bar& bar, const QRectF& box) {
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(theme()[bar.tone]);
        const double radius = std::min(3.0, box.height() / 4);
        painter_.drawRoundedRect(box.adjusted(0, 0, -1, 0), radius, radius);
        const QRectF inside = box.intersected(plot_).adjusted(12, -2, -4, 2);
        if (inside.width() > line_height() * 4 && box.height() >= line_height() * 0.85) {
            painter_.setFont(text_font(0.9));
            painter_.setPen(theme().surface);
            painter_.drawText(
                inside, Qt::AlignVCenter | Qt::TextSingleLine,
                painter_.fontMetrics().elidedText(lane.label_of(bar), Qt::ElideRight, qRound(inside.width())));
        }
    }

    void draw_pins(const std::vector<Pin>& pins, const PinLook& look, const QRect& lane) {
        for (auto pin = first_from(pins, frame_.position_at(plot_.left() - kReach));
             pin != pins.end() && pin->at < frame_.to;) {
            const double x = frame_.x_of(pin->at);
            const QPointF centre(x + kThinnestBar / 2, pin_y(lane, look));
            painter_.drawPixmap(centre - QPointF(pin_size(), pin_size()) * 0.65, stamp_of(look));
            pin = std::max(pin + 1, first_from(pins, frame_.position_at(x + pin_size() * look.spacing)));
        }
    }

    /// Drawn once a frame and then copied, since a frame can hold thousands.
    const QPixmap& stamp_of(const PinLook& look) {
        QPixmap& stamp = stamps_[static_cast<std::size_t>(&look - kPinLooks)];
        if (stamp.isNull()) {
            const double radius = pin_size() * 0.65;
            const double ratio = painter_.device()->devicePixelRatio();
            stamp = QPixmap(QSize(1, 1) * std::ceil(2 * radius * ratio));
            stamp.setDevicePixelRatio(ratio);
            stamp.fill(Qt::transparent);
            QPainter painter(&stamp);
            if (!look.above) {
                painter.setRenderHint(QPainter::Antialiasing);
                painter.setPen(look.glyph == Glyph::Cross ? QPen(theme()[look.tone], 1) : QPen(Qt::NoPen));
                painter.setBrush(theme().surface);
                painter.drawEllipse(QPointF(radius, radius), radius * 0.9, radius * 0.9);
            }
            draw_glyph(painter, look.glyph, {radius, radius}, pin_size() * (look.glyph == Glyph::Cross ? 0.9 : 1.1),
                       look.tone);
        }
        return stamp;
    }

    const TimelineFrame& frame_;
    const QRect& plot_;
    const TimeAxis& axis_;
    QPainter& painter_;
    std::array<QPixmap, Timeline::kPinKinds> stamps_;
};

}  // namespace

Millis TimelineFrame::moment_at(double x) const {
    return std::llround(timeline.axis().moment_at(position_at(x)));
}

QRect TimelineFrame::lane_box(std::size_t lane) const {
    return {plot.left(), plot.top() + static_cast<int>(lane) * lane_height - scroll, plot.width(), lane_height};
}

std::optional<std::size_t> TimelineFrame::lane_at(int y) const {
    const auto lane = static_cast<std::size_t>(std::max(0, y - plot.top() + scroll) / lane_height);
    return y >= plot.top() && lane < timeline.lanes().size() ? std::optional(lane) : std::nullopt;
}

Focus TimelineFrame::focus_at(QPoint point) const {
    const std::optional<std::size_t> index = lane_at(point.y());
    if (!index) {
        return {};
    }
    const Timeline::Lane& lane = timeline.lanes()[*index];
    if (point.x() < plot.left()) {
        return {Focus::Kind::Session, lane.review->session.id};
    }
    const QRect box = lane_box(*index);
    const double position = position_at(point.x() - kThinnestBar / 2);
    const double pixel = (to - from) / plot.width();
    Focus best;
    double least = line_height();
    const auto offer = [&](double across, double y, Focus::Kind kind, Index item) {
        const double distance = across / pixel + std::abs(y - point.y()) / 2;
        if (across / pixel <= kReach && distance <= least) {
            least = distance;
            best = lane.focus_of(kind, item);
        }
    };
    for (std::size_t track = 0; track < lane.tracks.size(); ++track) {
        const std::vector<Bar>& bars = lane.tracks[track];
        const auto next = first_reaching(bars, position);
        for (auto bar = next == bars.begin() ? next : next - 1; bar != bars.end() && bar <= next; ++bar) {
            offer(std::max({0.0, bar->from - position, position - bar->reach}),
                  track_band(box, track, lane.tracks.size()).center().y(), bar->kind, bar->index);
        }
    }
    for (std::size_t kind = 0; kind < Timeline::kPinKinds; ++kind) {
        // A pin wins over the bars that crowd under it.
        const auto pin = first_from(lane.pins[kind], position - kReach * pixel);
        if (pin != lane.pins[kind].end() && pin->at <= position + kReach * pixel &&
            std::abs(pin_y(box, kPinLooks[kind]) - point.y()) <= pin_size() / 2) {
            best = lane.focus_of(pin->kind, pin->index);
        }
    }
    return best;
}

void TimelineFrame::paint(QPainter& painter, const TimeRange& range, const Focus& focus, const Focus& hovered) const {
    Painter parts(*this, painter);
    parts.draw_ruler();
    painter.setClipRect(0, plot.top(), plot.right() + 1, plot.height());
    parts.draw_folds();
    const std::size_t first = lane_at(plot.top()).value_or(0);
    const std::size_t end = lane_at(plot.bottom()).value_or(timeline.lanes().size() - 1) + 1;
    for (std::size_t lane = first; lane < end; ++lane) {
        parts.draw_title(lane);
    }
    painter.setClipRect(plot);
    if (range.is_set()) {
        parts.draw_range(range);
    }
    for (std::size_t lane = first; lane < end; ++lane) {
        parts.draw_lane(lane);
    }
    parts.draw_outline(hovered, Tone::Muted, false);
    parts.draw_outline(focus, Tone::Normal, true);
}

}  // namespace aftertrace::viewer

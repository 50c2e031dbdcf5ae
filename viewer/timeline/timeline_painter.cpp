#include "timeline/timeline_painter.h"

#include <QPainter>
#include <cmath>

#include "report/text/units.h"
#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

using Bar = Timeline::Bar;

constexpr double kMinBarWidth = TimelineFrame::kMinBarWidth;
constexpr int kTitleMargin = 12;

constexpr Millis kTickSteps[] = {
    1,         2,           5,           10,           20,           50,           100,
    200,       500,         kSecond,     2 * kSecond,  5 * kSecond,  10 * kSecond, 30 * kSecond,
    kMinute,   2 * kMinute, 5 * kMinute, 10 * kMinute, 30 * kMinute, kHour,        3 * kHour,
    6 * kHour, 12 * kHour,  kDay};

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
        draw_cell(painter_, {kTitleMargin, 0, plot_.left() - kTitleMargin - 4, plot_.top()}, muted(date_text(day)));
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
            // Days have no rounder step to fall on, so their labels keep an even distance instead.
            x += step < kDay ? width_of(label) + 16 : label_room;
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

    void draw_titles() {
        const auto draw_title = [&](const QRect& row, const Cell& title) {
            draw_cell(painter_, {kTitleMargin, row.top(), row.left() - kTitleMargin - 8, row.height()}, title);
        };
        for (std::size_t index = frame_.first_lane; frame_.shows(index); ++index) {
            const Timeline::Lane& lane = frame_.timeline.lanes()[index];
            const QRect box = frame_.lane_box(index);
            if (lane.session_lane != index) {
                draw_title(box, {lane.title, Tone::Muted, Glyph::Branch});
                continue;
            }
            painter_.fillRect(0, box.top() - 1, box.right() + 1, 1, theme().border);
            draw_title(box, {.text = lane.title, .badge = lane.badge});
        }
        if (const QRect& strip = frame_.overflow; !strip.isEmpty()) {
            painter_.fillRect(0, strip.top(), strip.right() + 1, strip.height(), theme().sunken);
            const std::size_t hidden = frame_.timeline.lanes().size() - frame_.lanes_shown;
            draw_title(strip, muted(text_of(report::counted(hidden, "more lane"))));
        }
    }

    void draw_bars() {
        for (std::size_t index = frame_.first_lane; frame_.shows(index); ++index) {
            const Timeline::Lane& lane = frame_.timeline.lanes()[index];
            for (std::size_t track = 0; track < lane.tracks.size(); ++track) {
                draw_track(lane, lane.tracks[track], frame_.track_band(index, track));
            }
        }
    }

    void draw_holds() {
        for (const Timeline::Spot& hold : frame_.timeline.holds()) {
            if (frame_.shows(hold.lane)) {
                const QRectF box = span_in(frame_.track_band(hold.lane, hold.track), hold.from, hold.to);
                painter_.fillRect(box, theme().alert);
                painter_.fillRect(box, QBrush(theme()[Tone::Warning], Qt::FDiagPattern));
            }
        }
    }

    void draw_now_line() {
        if (const std::optional<double> position = frame_.timeline.now_position()) {
            painter_.fillRect(QRectF(frame_.x_of(*position), plot_.top(), 2, plot_.height()), theme()[Tone::Accent]);
        }
    }

    void draw_pins() {
        for (const TimelineFrame::PlacedPin& placed : frame_.placed_pins()) {
            painter_.drawPixmap(placed.centre - QPointF(stamp_radius(), stamp_radius()), stamp_of(placed.kind));
        }
    }

    void draw_outline(const Focus& target, Tone tone, bool with_needle) {
        const std::optional<Timeline::Spot> spot = frame_.timeline.locate(target);
        if (spot && with_needle) {
            const QRectF needle = span_in(plot_, spot->from, spot->from);
            painter_.fillRect(QRectF(std::floor(needle.left()), needle.top(), 1, needle.height()),
                              translucent(theme()[tone], 0.45F));
        }
        if (spot && spot->bar != kNone && frame_.shows(spot->lane)) {
            const QRectF box = span_in(frame_.track_band(spot->lane, spot->track), spot->from, spot->to);
            painter_.setRenderHint(QPainter::Antialiasing);
            painter_.setPen(QPen(theme()[tone], 1.5));
            painter_.setBrush(Qt::NoBrush);
            painter_.drawRoundedRect(box.adjusted(-2, -2, 1, 2), 3, 3);
        }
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
        QString date = text_of(format_local(tick, "%b %e")).simplified();
        if (new_day && tick == start_of_local_day(tick) && step >= kMinute) {
            return date;
        }
        const QString time = text_of(format_local(tick, step >= kMinute ? "%H:%M" : "%H:%M:%S"));
        const QString fraction = QString(".%1").arg(tick % kSecond, 3, 10, QChar('0'));
        QString text = new_day ? date + ' ' + time : time;
        if (step < kSecond) {
            text += step >= 100 ? fraction.left(2) : fraction;
        }
        return text;
    }

    QRectF span_in(QRectF band, double from, double to) const {
        const double left = std::clamp<double>(frame_.x_of(from), plot_.left() - 20, plot_.right() + 20);
        const double right = std::clamp<double>(frame_.x_of(to), left + kMinBarWidth, plot_.right() + 40);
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
            if (box.width() <= 2 * kMinBarWidth) {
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
        if (box.height() < line_height() * 0.85) {
            return;
        }
        // The margin at the left leaves room for a pin.
        const QRectF inside = box.intersected(plot_).adjusted(stamp_radius() + 3, -2, -2, 2);
        painter_.setFont(text_font(0.9));
        const QFontMetrics metrics = painter_.fontMetrics();
        const auto [brief, whole] = lane.labels_of(bar);
        const double spare = inside.width() - metrics.horizontalAdvance(brief);
        if (spare >= 0) {
            painter_.setPen(theme().surface);
            painter_.drawText(
                inside, Qt::AlignVCenter | Qt::TextSingleLine,
                spare < 3 * line_height() ? brief : metrics.elidedText(whole, Qt::ElideRight, qRound(inside.width())));
        }
    }

    static double stamp_radius() { return pin_size() * 0.65; }

    /// Drawn once a frame and then copied, since a frame can hold thousands.
    const QPixmap& stamp_of(Timeline::PinKind kind) {
        const PinLook& look = look_of(kind);
        QPixmap& stamp = stamps_[static_cast<std::size_t>(kind)];
        if (stamp.isNull()) {
            const double radius = stamp_radius();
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

void paint_timeline(QPainter& painter, const TimelineFrame& frame, const TimeRange& range, const Focus& focus,
                    const Focus& hovered) {
    Painter parts(frame, painter);
    parts.draw_ruler();
    parts.draw_folds();
    parts.draw_titles();
    painter.setClipRect(frame.plot | frame.overflow);
    if (range.is_set()) {
        parts.draw_range(range);
    }
    parts.draw_bars();
    parts.draw_holds();
    parts.draw_now_line();
    parts.draw_outline(hovered, Tone::Muted, false);
    parts.draw_outline(focus, Tone::Normal, true);
    parts.draw_pins();
}

}  // namespace aftertrace::viewer

#include "timeline/timeline_view.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>

#include "timeline/timeline_painter.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr double kMarginShare = 0.025;
constexpr double kMinSpanMillis = 10;
constexpr double kKeyZoom = 1.6;
constexpr double kWheelZoom = 1.0025;

}  // namespace

TimelineView::TimelineView(State& state) : state_(state), job_(state.workspace.worker(Workspace::Lane::Quick)) {
    set_names(this, "Timeline");
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(line_height() * 4);
    viewport()->setMouseTracking(true);
    connect(&state.workspace, &Workspace::sessions_changed, this, &TimelineView::rebuild);
    connect(&state, &State::ticked, this, [this] { rebuild(Cause::NewData); });
    connect(&state.navigator, &Navigator::moved, this, [this](const ViewState& from) {
        if (from.focus != state_.view().focus) {
            bring_focus_into_view();
        }
        viewport()->update();
    });
    rebuild(Cause::NewQuestion);
}

void TimelineView::rebuild(Cause cause) {
    if (cause == Cause::NewQuestion) {
        window_.reset();
        verticalScrollBar()->setValue(0);
        focus_found_ = false;
    }
    job_.run(
        cause,
        [sessions = state_.workspace.sessions()](const Ticket&) { return std::make_shared<Timeline>(sessions, now()); },
        [this](const std::shared_ptr<const Timeline>& timeline) {
            const int height_before = wanted_height();
            timeline_ = timeline;
            if (wanted_height() != height_before) {
                Q_EMIT wanted_height_changed();
            }
            update_scroll_range();
            if (!focus_found_) {
                bring_focus_into_view();
            }
            viewport()->update();
        });
}

TimelineFrame TimelineView::frame() const {
    const int line = line_height();
    const TimeAxis& axis = timeline_->axis();
    const double margin = std::max(axis.length() * kMarginShare, kMinSpanMillis / 2);
    TimelineFrame shown{.timeline = *timeline_,
                        .from = window_ ? axis.position_of(window_->from) : -margin,
                        .to = window_ ? axis.position_of(window_->to) : axis.length() + margin};
    shown.fit_lanes(viewport()->rect().adjusted(std::min(width() / 5, line * 19), line + 8, 0, 0),
                    static_cast<std::size_t>(verticalScrollBar()->value()));
    return shown;
}

int TimelineView::wanted_height() const {
    constexpr std::size_t kMaxLanes = 100;
    const auto lanes = static_cast<int>(std::clamp<std::size_t>(timeline_->lanes().size(), 1, kMaxLanes));
    return line_height() * 2 + 8 + lanes * (2 * line_height() + 8);
}

// It scrolls by whole lanes.
void TimelineView::update_scroll_range() {
    const std::size_t shown = frame().lanes_shown;
    verticalScrollBar()->setPageStep(static_cast<int>(shown));
    verticalScrollBar()->setRange(0, static_cast<int>(timeline_->lanes().size() - shown));
}

void TimelineView::show_positions(double from, double to) {
    window_.reset();
    const TimelineFrame all = frame();
    const double span = std::max(to - from, kMinSpanMillis);
    if (span < all.to - all.from) {
        const double start = std::clamp(from, all.from, all.to - span);
        window_ = {timeline_->axis().moment_at(start), timeline_->axis().moment_at(start + span)};
    }
    viewport()->update();
}

void TimelineView::zoom_at(double x, double factor) {
    const TimelineFrame shown = frame();
    const double anchor = shown.position_at(x);
    const double scale = std::max(1 / factor, kMinSpanMillis / (shown.to - shown.from));
    show_positions(anchor - (anchor - shown.from) * scale, anchor + (shown.to - anchor) * scale);
}

void TimelineView::zoom(double factor) {
    const TimelineFrame shown = frame();
    const auto spot = timeline_->locate(state_.view().focus);
    const bool in_view = spot && spot->from >= shown.from && spot->from <= shown.to;
    zoom_at(in_view ? shown.x_of(spot->from) : shown.plot.center().x(), factor);
}

void TimelineView::zoom_to_fit() {
    window_.reset();
    viewport()->update();
}

void TimelineView::zoom_to_range() {
    const TimeAxis& axis = timeline_->axis();
    const double from = std::max(0.0, axis.position_of(state_.view().range.since));
    const double to = std::min(axis.length(), axis.position_of(state_.view().range.until));
    show_positions(from - (to - from) * kMarginShare, to + (to - from) * kMarginShare);
}

void TimelineView::pan(double pixels) {
    const TimelineFrame shown = frame();
    const double shift = pixels / shown.plot.width() * (shown.to - shown.from);
    if (window_) {
        show_positions(shown.from + shift, shown.to + shift);
    }
}

void TimelineView::bring_focus_into_view() {
    setAccessibleDescription(timeline_->describe(state_.view().focus));
    const auto spot = timeline_->locate(state_.view().focus);
    focus_found_ = spot.has_value();
    if (!spot) {
        return;
    }
    const TimelineFrame shown = frame();
    if (spot->to < shown.from || spot->from > shown.to) {
        pan(shown.x_of(spot->from) - shown.plot.center().x());
    }
    if (!shown.shows(spot->lane)) {
        const std::size_t first = spot->lane < shown.first_lane ? spot->lane : spot->lane + 1 - shown.lanes_shown;
        verticalScrollBar()->setValue(static_cast<int>(first));
    }
}

Timeline::Spot TimelineView::current_spot() const {
    const TimelineFrame shown = frame();
    return timeline_->locate(state_.view().focus).value_or(Timeline::Spot{shown.first_lane, shown.from});
}

void TimelineView::step_along(bool backwards) {
    if (const Focus next = timeline_->lanes().empty() ? Focus() : timeline_->step(current_spot(), backwards)) {
        state_.navigator.focus(next);
    }
}

void TimelineView::step_across(bool up) {
    Timeline::Spot spot = current_spot();
    spot.bar = kNone;
    while (up ? spot.lane > 0 : spot.lane + 1 < timeline_->lanes().size()) {
        spot.lane = up ? spot.lane - 1 : spot.lane + 1;
        for (const bool backwards : {false, true}) {
            if (const Focus next = timeline_->step(spot, backwards)) {
                state_.navigator.focus(next);
                return;
            }
        }
    }
}

void TimelineView::set_range_edge(bool start) {
    if (const auto spot = timeline_->locate(state_.view().focus)) {
        const Millis moment = std::llround(timeline_->axis().moment_at(spot->from));
        const TimeRange& range = state_.view().range;
        state_.navigator.set_range(start ? TimeRange{moment, range.until > moment ? range.until : INT64_MAX}
                                         : TimeRange{range.since <= moment ? range.since : 0, moment + 1});
    }
}

TimeRange TimelineView::dragged_range() const {
    const TimelineFrame shown = frame();
    return {shown.moment_at(std::max(shown.plot.left(), std::min(drag_->start.x(), drag_->last.x()))),
            shown.moment_at(std::max(drag_->start.x(), drag_->last.x())) + 1};
}

void TimelineView::hover(const Focus& target) {
    if (target != hovered_) {
        hovered_ = target;
        viewport()->setCursor(target ? Qt::PointingHandCursor : Qt::ArrowCursor);
        viewport()->update();
    }
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    if (timeline_->lanes().empty()) {
        painter.setPen(theme()[Tone::Muted]);
        painter.drawText(viewport()->rect(), Qt::AlignCenter, "The selected sessions appear here, one lane each.");
        return;
    }
    const bool selecting = drag_ && drag_->moved && !drag_->pans;
    paint_timeline(painter, frame(), selecting ? dragged_range() : state_.view().range, state_.view().focus, hovered_);
    if (hasFocus()) {
        painter.setClipping(false);
        painter.fillRect(0, 0, 3, height(), theme()[Tone::Accent]);
    }
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    update_scroll_range();
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (event->position().x() < frame().plot.left()) {
        QAbstractScrollArea::wheelEvent(event);
    } else if (std::abs(turn.x()) > std::abs(turn.y()) || event->modifiers().testFlag(Qt::ShiftModifier)) {
        pan(-(turn.x() + turn.y()));
    } else {
        zoom_at(event->position().x(), std::pow(kWheelZoom, turn.y()));
    }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton) {
        event->ignore();
        return;
    }
    const bool pans = event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier) ||
                      event->pos().y() < frame().plot.top();
    drag_ = {event->pos(), event->pos(), pans};
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    if (!drag_) {
        hover(frame().focus_at(event->pos()));
        const QString text = timeline_->describe(hovered_);
        QToolTip::showText(event->globalPosition().toPoint(), plain_tooltip(text), this);
        return;
    }
    if (drag_->pans) {
        pan(drag_->last.x() - event->pos().x());
    }
    drag_->last = event->pos();
    drag_->moved = drag_->moved || std::abs(drag_->last.x() - drag_->start.x()) >= QApplication::startDragDistance();
    viewport()->update();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    if (drag_ && !drag_->pans && !timeline_->lanes().empty()) {
        if (drag_->moved) {
            state_.navigator.set_range(dragged_range());
        } else if (const Focus target = frame().focus_at(event->pos())) {
            state_.navigator.focus(target);
        } else {
            state_.navigator.set_range({});
        }
    }
    drag_.reset();
    viewport()->update();
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const Focus target = frame().focus_at(event->pos())) {
        state_.navigator.reveal(target);
    } else {
        zoom_to_fit();
    }
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_W || key == Qt::Key_S) {
        zoom(key == Qt::Key_W ? kKeyZoom : 1 / kKeyZoom);
    } else if (key == Qt::Key_A || key == Qt::Key_D) {
        pan((key == Qt::Key_A ? -1 : 1) * width() / 6.0);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        step_along(key == Qt::Key_Left);
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        step_across(key == Qt::Key_Up);
    } else if (key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight) {
        set_range_edge(key == Qt::Key_BracketLeft);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        state_.navigator.reveal(Focus(state_.view().focus));
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        hover({});
    }
    return QAbstractScrollArea::viewportEvent(event);
}

}  // namespace aftertrace::viewer

#include "widgets/daily_chart.h"

#include <QKeyEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "report/text/units.h"
#include "widgets/controls.h"
#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr Tone kProjectTones[] = {Tone::Read, Tone::Shell, Tone::Agent, Tone::Edit, Tone::Remote, Tone::Muted};
/// So that one day is not drawn as wide as the chart.
constexpr double kMinDaysCharted = 7;

Tone tone_of_project(std::size_t project) {
    return kProjectTones[std::min(project, std::size(kProjectTones) - 1)];
}

}  // namespace

DailyChart::DailyChart(std::function<void(const TimeRange&)> on_pick) : on_pick_(std::move(on_pick)) {
    set_names(this, "Cost by day");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setCursor(Qt::PointingHandCursor);
    setFixedHeight(line_height() * 11);
}

void DailyChart::set_spend(std::shared_ptr<const DailySpend> spend) {
    spend_ = std::move(spend);
    highest_ = 1e-9;
    for (const DailySpend::Day& day : spend_->days) {
        highest_ = std::max(highest_, day.total);
    }
    mark(std::nullopt);
}

QString DailyChart::dollars(double usd) const {
    return text_of(report::dollars(usd, spend_->billing));
}

QRect DailyChart::plot() const {
    return rect().adjusted(8, line_height() * 2, -width_of({dollars(highest_)}) - 20, -line_height() * 3 / 2);
}

QRectF DailyChart::column_of(const DailySpend::Day& day) const {
    const auto days_before_last = [&](Millis start) {
        return std::round(static_cast<double>(spend_->days.back().start - start) / kDay);
    };
    const QRectF box = plot();
    const double pitch = box.width() / std::max(kMinDaysCharted, days_before_last(spend_->days.front().start) + 1);
    const double left = box.right() - (days_before_last(day.start) + 1) * pitch;
    return {left + pitch * 0.15, box.top(), std::max(2.0, pitch * 0.7), box.height()};
}

void DailyChart::draw_labels(QPainter& painter) const {
    const QRect box = plot();
    const int line = line_height();
    QRect legend(box.left(), 2, width() - 16, line);
    if (marked_) {
        take_cell(painter, legend, {accessibleDescription()}, Qt::AlignRight);
    }
    for (std::size_t project = 0; project < spend_->projects.size(); ++project) {
        take_cell(painter, legend,
                  {shortened(spend_->projects[project], 32), Tone::Muted, Glyph::Square, tone_of_project(project)});
    }
    for (const double share : {0.0, 0.5, 1.0}) {
        const int y = box.bottom() - qRound(box.height() * share) + 1;
        painter.fillRect(box.left(), y, box.width(), 1, theme().border);
        if (share > 0) {
            draw_cell(painter, {box.right() + 8, y - line / 2, width() - box.right() - 8, line},
                      muted(dollars(highest_ * share)));
        }
    }
    const bool spans_years = format_local(spend_->days.front().start, "%Y") != format_local(now(), "%Y");
    int free_from = 0;
    for (const DailySpend::Day& day : spend_->days) {
        const Cell label = muted(text_of(format_local(day.start, spans_years ? "%b %e %Y" : "%b %e")).simplified());
        const int left = std::max(0, qRound(column_of(day).center().x()) - width_of(label) / 2);
        if (left >= free_from) {
            draw_cell(painter, {left, box.bottom() + 5, width_of(label), line}, label);
            free_from = left + width_of(label) + line;
        }
    }
}

void DailyChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (spend_->days.empty()) {
        draw_cell(painter, rect().adjusted(8, 0, 0, 0), muted("Nothing was spent on these days."));
        return;
    }
    if (marked_) {
        painter.fillRect(column_of(spend_->days[*marked_]).adjusted(-2, 0, 2, 0), theme().selection);
    }
    draw_labels(painter);
    for (const DailySpend::Day& day : spend_->days) {
        const QRectF column = column_of(day);
        double bottom = column.bottom();
        for (std::size_t project = 0; project < day.usd.size(); ++project) {
            const double height = day.usd[project] / highest_ * column.height();
            bottom -= height;
            painter.fillRect(QRectF(column.left(), bottom, column.width(), height), theme()[tone_of_project(project)]);
        }
    }
    if (hasFocus()) {
        painter.fillRect(0, 0, 3, height(), theme()[Tone::Accent]);
    }
}

void DailyChart::mark(std::optional<std::size_t> day) {
    marked_ = day;
    const DailySpend::Day* spent = day ? &spend_->days[*day] : nullptr;
    setAccessibleDescription(spent == nullptr ? QString() : dollars(spent->total) + " on " + date_text(spent->start));
    update();
}

void DailyChart::pick_marked() const {
    if (marked_) {
        const Millis start = spend_->days[*marked_].start;
        on_pick_({start, start_of_local_day(start, 1)});
    }
}

void DailyChart::mouseMoveEvent(QMouseEvent* event) {
    const auto nearest = std::ranges::min_element(spend_->days, {}, [&](const DailySpend::Day& day) {
        return std::abs(column_of(day).center().x() - event->position().x());
    });
    if (nearest != spend_->days.end()) {
        mark(static_cast<std::size_t>(nearest - spend_->days.begin()));
    }
}

void DailyChart::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        event->ignore();
        return;
    }
    mouseMoveEvent(event);
    pick_marked();
}

void DailyChart::leaveEvent(QEvent* /*event*/) {
    mark(std::nullopt);
}

void DailyChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const std::size_t count = spend_->days.size();
    if ((key == Qt::Key_Left || key == Qt::Key_Right) && count > 0) {
        const std::size_t step = key == Qt::Key_Right ? 1 : count - 1;
        mark(marked_ ? (*marked_ + step) % count : count - 1);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        pick_marked();
    } else {
        event->ignore();
    }
}

}  // namespace aftertrace::viewer

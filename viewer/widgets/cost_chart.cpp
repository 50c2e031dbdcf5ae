#include "widgets/cost_chart.h"

#include <QKeyEvent>
#include <QPainter>

#include "report/text/units.h"
#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr double kHoverReach = 8;
constexpr double kLeadIn = 10;
constexpr double kGridShares[] = {0, 0.5, 1};

}  // namespace

CostChart::CostChart(std::function<void(const Focus&)> on_pick) : on_pick_(std::move(on_pick)) {
    setObjectName("cost_chart");
    setAccessibleName("Cost over time");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setCursor(Qt::PointingHandCursor);
}

void CostChart::set_curve(std::shared_ptr<const CostCurve> curve) {
    curve_ = std::move(curve);
    label_width_ = 0;
    for (const double share : kGridShares) {
        if (!curve_->steps.empty()) {
            label_width_ = std::max(label_width_, width_of({dollars(curve_->steps.back().total * share)}));
        }
    }
    mark(marked_ && *marked_ < curve_->steps.size() ? marked_ : std::nullopt);
}

QRectF CostChart::plot() const {
    return QRectF(rect()).adjusted(8, line_height() * 0.7, -label_width_ - 16, -line_height() * 1.4);
}

double CostChart::x_at(double position) const {
    const double share = position / std::max(1.0, curve_->axis.length());
    return plot().left() + kLeadIn + std::clamp(share, 0.0, 1.0) * (plot().width() - 2 * kLeadIn);
}

double CostChart::y_of(double usd) const {
    return plot().bottom() - usd / std::max(1e-9, curve_->steps.back().total) * plot().height();
}

std::size_t CostChart::steps_before(double x) const {
    const std::vector<Step>& steps = curve_->steps;
    return static_cast<std::size_t>(
        std::partition_point(steps.begin(), steps.end(), [&](const Step& step) { return x_of(step) < x; }) -
        steps.begin());
}

std::size_t CostChart::jump_near(double x) const {
    const std::vector<Step>& steps = curve_->steps;
    const std::size_t first = steps_before(x - kHoverReach);
    const std::size_t end = steps_before(x + kHoverReach);
    if (first == end) {
        const bool earlier =
            first == steps.size() || (first > 0 && x - x_of(steps[first - 1]) < x_of(steps[first]) - x);
        return earlier ? first - 1 : first;
    }
    std::size_t tallest = first;
    for (std::size_t at = first; at < end; ++at) {
        tallest = steps[at].usd > steps[tallest].usd ? at : tallest;
    }
    return tallest;
}

QString CostChart::dollars(double usd) const {
    return text_of(report::dollars(usd, curve_->sessions->setup->billing()));
}

void CostChart::draw_stairs(QPainter& painter) const {
    const QRectF box = plot();
    const QColor& accent = theme()[Tone::Accent];
    QPolygonF stairs{box.bottomLeft()};
    for (std::size_t next = 0; next < curve_->steps.size();) {
        const double x = std::floor(x_of(curve_->steps[next]));
        next = std::max(next + 1, steps_before(x + 2));
        stairs << QPointF(x, stairs.last().y()) << QPointF(x, std::round(y_of(curve_->steps[next - 1].total)));
    }
    stairs << QPointF(box.right(), stairs.last().y());
    QLinearGradient wash(box.topLeft(), box.bottomLeft());
    wash.setStops({{0, translucent(accent, 0.25F)}, {1, translucent(accent, 0.03F)}});
    painter.setPen(Qt::NoPen);
    painter.setBrush(wash);
    painter.drawPolygon(QPolygonF(stairs) << box.bottomRight());
    painter.setPen(QPen(accent, 2));
    for (qsizetype at = 1; at < stairs.size(); ++at) {
        painter.drawLine(stairs[at - 1], stairs[at]);
    }
}

void CostChart::draw_idle_time(QPainter& painter) const {
    const TimeAxis& axis = curve_->axis;
    double drawn_until = 0;
    for (const TimeAxis::IdleFold& fold : axis.folds()) {
        const double left = x_at(fold.position);
        if (left >= drawn_until) {
            drawn_until = std::max(left + 2, x_at(fold.position + axis.fold_width()));
            painter.fillRect(QRectF(left, plot().top(), drawn_until - left, plot().height()),
                             QBrush(theme().border, Qt::BDiagPattern));
        }
    }
}

void CostChart::draw_labels(QPainter& painter) const {
    const QRect box = plot().toRect();
    const int line = line_height();
    for (const double share : kGridShares) {
        const double usd = curve_->steps.back().total * share;
        const int y = qRound(y_of(usd));
        painter.fillRect(box.left(), y, box.width(), 1, theme().border);
        if (share > 0) {
            draw_cell(painter, {box.right() + 8, y - line / 2, width() - box.right() - 8, line}, muted(dollars(usd)));
        }
    }
    QRect under(box.left(), box.bottom() + 5, box.width(), line);
    if (marked_) {
        const Step& step = curve_->steps[*marked_];
        const QString text = QString("+%1 at %2, %3 so far")
                                 .arg(dollars(step.usd), text_of(report::time_of_day(step.time)), dollars(step.total));
        draw_cell(painter, under, {text});
        return;
    }
    take_cell(painter, under, muted(text_of(report::date_and_time(curve_->steps.front().time))));
    take_cell(painter, under, muted(text_of(report::date_and_time(curve_->steps.back().time))), Qt::AlignRight);
    if (!curve_->axis.folds().empty()) {
        draw_cell(painter, under, muted("Hatching is idle time, folded"));
    }
}

void CostChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (curve_->steps.empty()) {
        return;
    }
    draw_idle_time(painter);
    draw_labels(painter);
    draw_stairs(painter);
    if (marked_) {
        const Step& step = curve_->steps[*marked_];
        const double x = std::floor(x_of(step));
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme()[Tone::Normal], 3));
        painter.drawLine(QPointF(x, y_of(step.total - step.usd)), QPointF(x, y_of(step.total)));
        draw_glyph(painter, Glyph::Dot, {x, y_of(step.total)}, line_height(), Tone::Normal);
    }
    if (hasFocus()) {
        painter.fillRect(0, 0, 3, height(), theme()[Tone::Accent]);
    }
}

void CostChart::mark(std::optional<std::size_t> step) {
    marked_ = step;
    setAccessibleDescription(step ? "A jump of " + dollars(curve_->steps[*step].usd) : QString());
    update();
}

void CostChart::mouseMoveEvent(QMouseEvent* event) {
    if (!curve_->steps.empty()) {
        mark(jump_near(event->position().x()));
    }
}

void CostChart::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    if (marked_ && event->button() == Qt::LeftButton) {
        on_pick_(curve_->cause_of(curve_->steps[*marked_]));
    }
}

void CostChart::leaveEvent(QEvent* /*event*/) {
    mark(std::nullopt);
}

void CostChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if ((key == Qt::Key_Left || key == Qt::Key_Right) && !curve_->steps.empty()) {
        const double x = marked_ ? x_of(curve_->steps[*marked_]) : -kHoverReach;
        mark(key == Qt::Key_Right ? std::min(steps_before(x + 1), curve_->steps.size() - 1)
                                  : std::max<std::size_t>(steps_before(x - 1), 1) - 1);
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && marked_) {
        on_pick_(curve_->cause_of(curve_->steps[*marked_]));
    } else {
        event->ignore();
    }
}

}  // namespace aftertrace::viewer

#pragma once

#include <QWidget>

#include "pages/overview.h"

namespace aftertrace::viewer {

/// Spend over time as a staircase. A click, or the arrow keys and Enter, picks a jump.
class CostChart : public QWidget {
public:
    explicit CostChart(std::function<void(const Focus&)> on_pick);

    void set_curve(std::shared_ptr<const CostCurve> curve);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    using Step = CostCurve::Step;

    QRectF plot() const;
    double x_at(double position) const;
    double x_of(const Step& step) const { return x_at(curve_->axis.position_of(step.time)); }
    double y_of(double usd) const;
    /// How many steps lie left of x.
    std::size_t steps_before(double x) const;
    /// The tallest jump close to x, or else the closest.
    std::size_t jump_near(double x) const;
    QString dollars(double usd) const;
    void draw_stairs(QPainter& painter) const;
    void draw_idle_time(QPainter& painter) const;
    void draw_labels(QPainter& painter) const;
    void mark(std::optional<std::size_t> step);

    std::function<void(const Focus&)> on_pick_;
    std::shared_ptr<const CostCurve> curve_ = std::make_shared<CostCurve>();
    std::optional<std::size_t> marked_;
    int label_width_ = 0;
};

}  // namespace aftertrace::viewer

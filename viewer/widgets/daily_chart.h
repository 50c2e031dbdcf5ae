#pragma once

#include <QWidget>

#include "models/home.h"

namespace aftertrace::viewer {

/// Spend as a bar for each day, stacked by project. A click, or the arrow keys and Enter, picks a day.
class DailyChart : public QWidget {
public:
    explicit DailyChart(std::function<void(const TimeRange& day)> on_pick);

    void set_spend(std::shared_ptr<const DailySpend> spend);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRect plot() const;
    /// The whole height of the plot over a day.
    QRectF column_of(const DailySpend::Day& day) const;
    QString dollars(double usd) const;
    void draw_labels(QPainter& painter) const;
    void mark(std::optional<std::size_t> day);
    void pick_marked() const;

    std::function<void(const TimeRange&)> on_pick_;
    std::shared_ptr<const DailySpend> spend_ = std::make_shared<DailySpend>();
    double highest_ = 0;
    std::optional<std::size_t> marked_;
};

}  // namespace aftertrace::viewer

#pragma once

#include <QAbstractScrollArea>
#include <QTextCursor>
#include <optional>

#include "live/worker.h"
#include "widgets/story_layout.h"

namespace aftertrace::viewer {

/// Shows a story. It scrolls from a row rather than from the top, and reads each text as it comes near.
class StoryView : public QAbstractScrollArea {
    Q_OBJECT
public:
    struct PlacedRow {
        int row = 0;
        QRect box;
    };

    /// Texts are read on `worker`.
    explicit StoryView(Worker& worker);

    const StoryRows& rows() const { return *layout_.rows(); }
    /// Keeps the same row at the top, or with `follow` stays at the end if it was there.
    void set_rows(std::shared_ptr<const StoryRows> next, bool follow);
    void set_placeholder(const QString& text);
    void scroll_to_edge(bool end);

    /// Selects its row and scrolls there, without a signal. False if it has no row.
    bool show_focus(const Focus& target);
    /// The text that was dragged over, or else all of the current row.
    QString selection_text();
    std::vector<PlacedRow> rows_in_view();

Q_SIGNALS:
    void chosen(const aftertrace::viewer::Focus& target);
    void fold_toggled(const std::string& key);
    void copied(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void scrollContentsBy(int across, int down) override;

private:
    using Position = StoryLayout::Position;

    /// What stays in view while texts arrive and change the rows' heights.
    enum class Keep : std::uint8_t { Top, Current, End };

    void scroll_by(int pixels);
    /// Makes the position obey `keep_`, and the scroll bar agree with it.
    void settle();
    void bring_current_into_view();
    void read_nearby_cards();
    /// A slice in each turn of the event loop.
    void fill_long_cards();
    int scroll_value_of(Position position);
    void choose(int row);
    void step(int key);
    std::optional<PlacedRow> row_at(QPoint point);
    QString address_at(const PlacedRow& placed, QPoint point);
    int character_at(const PlacedRow& placed, QPoint point);
    /// Null when no text of the current row is selected.
    QTextCursor text_selection();
    void paint_row(QPainter& painter, const PlacedRow& placed);

    StoryLayout layout_;
    Job job_;
    Job filling_;
    Position top_;
    Keep keep_ = Keep::Top;
    int current_ = -1;
    std::pair<int, int> dragged_;  ///< characters of the current row's text
    bool syncing_ = false;
    QString placeholder_;
};

}  // namespace aftertrace::viewer

#pragma once

#include <QTableView>

#include "models/table_model.h"

namespace aftertrace::viewer {

/// The table behind every list and tree. Rows have one height and columns fixed widths, so that nothing it does
/// depends on how many rows there are.
class RowView : public QTableView {
    Q_OBJECT
public:
    RowView(const QString& name, Columns columns);

    const TableModel& table() const { return *table_; }
    void set_rows(RowsPtr rows);
    /// Words the rows again, for those that tell the time.
    void refresh() { table_->refresh(); }
    /// Shown while there are no rows. `table` is text in columns, to go under it.
    void set_placeholder(const QString& text, const QString& table = {});
    /// Gives a fixed column another sample of its widest text. An empty one hides it.
    void set_widest(std::size_t column, const char* sample);
    /// Makes it as tall as its rows, up to a number of them.
    void fit_rows(int max_rows);

    /// Selects the row that stands for it, now and whenever the rows change, without a signal.
    void show_focus(const Focus& target);
    void scroll_to_selection();
    QString selection_text() const;
    /// -1 when nothing is selected.
    int selected_row() const;

    virtual void draw_row(QPainter& painter, const QRect& box, const Row& row, int column) const;

Q_SIGNALS:
    /// By a person, with the mouse or the keys.
    void chosen(const aftertrace::viewer::Focus& target);
    /// By Enter or a double click.
    void open_requested(const aftertrace::viewer::Focus& target);
    void fold_toggled(const std::string& key);

protected:
    static constexpr int kPadding = 8;

    /// Makes the selection agree with the state that it shows.
    virtual void select_rows();
    virtual void selected_by_user();
    void resync();
    /// Takes the room of a row's indent and chevron from `box`.
    static void draw_fold(QPainter& painter, QRect& box, const Row& row);

    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyboardSearch(const QString& /*search*/) override {}
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    bool toggle_fold_at(QPoint point);
    void step_in_tree(int key);
    void lay_out_columns();
    void fit_height();
    void paint_placeholder();

    Columns layout_;
    TableModel* table_;
    Focus focus_;
    QString placeholder_;
    QString placeholder_table_;
    int max_rows_ = 0;
    bool syncing_ = false;
};

}  // namespace aftertrace::viewer

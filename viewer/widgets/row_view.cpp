#include "widgets/row_view.h"

#include <QAbstractItemDelegate>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>

#include "widgets/controls.h"
#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

/// In lines of text, for each column that takes what is left. Optional columns go below one, and widen above the other.
constexpr int kMinStretch = 22;
constexpr int kRoomyStretch = 48;
constexpr int kMaxRowsToParent = 20000;

class RowDelegate : public QAbstractItemDelegate {
public:
    explicit RowDelegate(RowView* view) : QAbstractItemDelegate(view), view_(view) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        painter->fillRect(option.rect, option.state.testFlag(QStyle::State_Selected)
                                           ? theme().selection
                                           : view_->palette().color(view_->viewport()->backgroundRole()));
        if (index.column() == 0 && index.row() == view_->currentIndex().row() && view_->hasFocus()) {
            painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), theme()[Tone::Accent]);
        }
        view_->draw_row(*painter, option.rect, view_->table().row_at(index.row()), index.column());
        painter->restore();
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override { return {}; }

private:
    RowView* view_;
};

}  // namespace

RowView::RowView(const QString& name, Columns columns)
    : layout_(columns), table_(new TableModel(std::move(columns), this)) {
    set_names(this, name);
    RowView::setModel(table_);
    setItemDelegate(new RowDelegate(this));
    setFrameShape(NoFrame);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(line_height() + 10);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setMinimumSectionSize(1);
    // With the view's selection, the header would ask of every row whether it is selected.
    horizontalHeader()->setSelectionModel(new QItemSelectionModel(table_, this));
}

void RowView::set_rows(RowsPtr rows) {
    {
        const QScopedValueRollback guard(syncing_, true);
        table_->replace(std::move(rows));
    }
    resync();
    fit_height();
    set_placeholder(placeholder_, placeholder_table_);
}

void RowView::set_placeholder(const QString& text, const QString& table) {
    placeholder_ = text;
    placeholder_table_ = table;
    setAccessibleDescription(table_->rowCount() == 0 ? text : QString());
    viewport()->update();
}

void RowView::set_widest(std::size_t column, const char* sample) {
    if (std::exchange(layout_[column].widest, sample) != sample) {
        lay_out_columns();
    }
}

void RowView::fit_rows(int max_rows) {
    max_rows_ = max_rows;
    fit_height();
}

void RowView::fit_height() {
    if (max_rows_ > 0) {
        ensurePolished();
        const int header = horizontalHeader()->isHidden() ? 0 : horizontalHeader()->sizeHint().height();
        setFixedHeight(header + std::clamp(table_->rowCount(), 1, max_rows_) * verticalHeader()->defaultSectionSize());
    }
}

void RowView::show_focus(const Focus& target) {
    if (target != focus_) {
        focus_ = target;
        resync();
        scroll_to_selection();
    }
}

void RowView::scroll_to_selection() {
    if (!selectionModel()->hasSelection()) {
        return;
    }
    executeDelayedItemsLayout();
    updateGeometries();
    const bool in_view = viewport()->rect().intersects(visualRect(currentIndex()));
    scrollTo(currentIndex(), in_view ? EnsureVisible : PositionAtCenter);
}

QString RowView::selection_text() const {
    QStringList lines;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            lines << table_->text_at(row);
        }
    }
    return lines.join('\n');
}

int RowView::selected_row() const {
    return selectionModel()->hasSelection() ? currentIndex().row() : -1;
}

void RowView::resync() {
    const QScopedValueRollback guard(syncing_, true);
    setAutoScroll(false);
    select_rows();
    setAutoScroll(true);
}

void RowView::select_rows() {
    if (selectionModel()->hasSelection() && currentIndex().isValid() &&
        table_->row_at(currentIndex().row()).target == focus_) {
        return;
    }
    const int row = focus_ ? table_->rows().find(focus_) : -1;
    if (row < 0) {
        clearSelection();
    } else {
        selectionModel()->setCurrentIndex(table_->index(row, 0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
}

void RowView::selected_by_user() {
    const QItemSelection selection = selectionModel()->selection();
    if (!selection.isEmpty()) {
        focus_ = table_->row_at(selection.first().top()).target;
        Q_EMIT chosen(Focus(focus_));
    }
}

void RowView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTableView::selectionChanged(selected, deselected);
    if (!syncing_) {
        selected_by_user();
    }
}

void RowView::draw_fold(QPainter& painter, QRect& box, const Row& row) {
    const int step = line_height();
    box.setLeft(box.left() + row.depth * step);
    if (row.fold != Fold::Leaf) {
        draw_glyph(painter, row.fold == Fold::Open ? Glyph::Down : Glyph::Right,
                   {box.left() + step * 0.35, QRectF(box).center().y()}, step * 0.7, Tone::Muted);
    }
    if (row.fold != Fold::Leaf || row.depth > 0) {
        box.setLeft(box.left() + step);
    }
}

void RowView::draw_row(QPainter& painter, const QRect& box, const Row& row, int column) const {
    QRect inside = box.adjusted(kPadding, 0, -kPadding, 0);
    if (column == 0) {
        draw_fold(painter, inside, row);
    }
    const auto at = static_cast<std::size_t>(column);
    draw_cell(painter, inside, row.cells[at], table_->columns()[at].numeric ? Qt::AlignRight : Qt::AlignLeft);
}

bool RowView::toggle_fold_at(QPoint point) {
    const QModelIndex index = indexAt(point);
    if (!index.isValid()) {
        return false;
    }
    const Row row = table_->row_at(index.row());
    if (row.fold == Fold::Leaf || point.x() > kPadding + (row.depth + 1) * line_height()) {
        return false;
    }
    Q_EMIT fold_toggled(row.fold_key);
    return true;
}

void RowView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton) {
        event->ignore();
    } else if (!toggle_fold_at(event->pos()) && indexAt(event->pos()).isValid()) {
        QTableView::mousePressEvent(event);
    }
}

void RowView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!toggle_fold_at(event->pos()) && indexAt(event->pos()).isValid()) {
        step_in_tree(Qt::Key_Return);
    }
}

void RowView::step_in_tree(int key) {
    if (!currentIndex().isValid()) {
        return;
    }
    const int current = currentIndex().row();
    const Row row = table_->row_at(current);
    const bool enter = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (row.fold != Fold::Leaf && (enter || (key == Qt::Key_Left) == (row.fold == Fold::Open))) {
        Q_EMIT fold_toggled(row.fold_key);
    } else if (enter) {
        Q_EMIT open_requested(row.target);
    } else if (key == Qt::Key_Left && row.depth > 0) {
        for (int above = current - 1; above >= std::max(0, current - kMaxRowsToParent); --above) {
            if (table_->rows().row(above).depth < row.depth) {
                setCurrentIndex(table_->index(above, 0));
                return;
            }
        }
    }
}

void RowView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right || key == Qt::Key_Return || key == Qt::Key_Enter) {
        step_in_tree(key);
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        setCurrentIndex(table_->index(key == Qt::Key_Home ? 0 : table_->rowCount() - 1, 0));
    } else {
        QTableView::keyPressEvent(event);
    }
}

void RowView::lay_out_columns() {
    std::vector<int> widths;
    int left = viewport()->width();
    int stretching = 0;
    for (const Column& column : layout_) {
        const bool fixed = column.widest != nullptr && *column.widest != '\0';
        widths.push_back(fixed ? std::max(width_of({column.widest}), width_of({column.title})) + 2 * kPadding : 0);
        left -= widths.back();
        stretching += column.widest == nullptr ? 1 : 0;
    }
    for (std::size_t at = layout_.size(); at-- > 0;) {
        if (layout_[at].optional && left < stretching * kMinStretch * line_height()) {
            left += std::exchange(widths[at], 0);
        } else if (layout_[at].optional && !layout_[at].numeric && left > stretching * kRoomyStretch * line_height()) {
            left -= std::exchange(widths[at], 2 * widths[at]);
        }
    }
    for (std::size_t at = 0; at < layout_.size(); ++at) {
        const int width = layout_[at].widest == nullptr ? std::max(1, left / std::max(1, stretching)) : widths[at];
        setColumnHidden(static_cast<int>(at), width == 0);
        setColumnWidth(static_cast<int>(at), std::max(1, width));
    }
}

void RowView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    lay_out_columns();
}

void RowView::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (table_->rowCount() == 0) {
        paint_placeholder();
    }
}

void RowView::paint_placeholder() {
    QPainter painter(viewport());
    painter.setPen(theme()[Tone::Muted]);
    QRect box = viewport()->rect().adjusted(kPadding, 0, -kPadding, 0);
    if (placeholder_table_.isEmpty()) {
        const int alignment = max_rows_ > 0 ? Qt::AlignVCenter : Qt::AlignCenter;
        painter.drawText(box, alignment | Qt::TextWordWrap, placeholder_);
        return;
    }
    QRect used;
    box.adjust(kPadding, line_height(), 0, 0);
    painter.drawText(box, Qt::TextWordWrap, placeholder_, &used);
    box.setTop(used.bottom() + line_height());
    painter.setFont(mono_font());
    painter.drawText(box, Qt::AlignLeft, placeholder_table_);
}

}  // namespace aftertrace::viewer

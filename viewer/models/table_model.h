#pragma once

#include <QAbstractTableModel>
#include <map>

#include "models/rows.h"

namespace aftertrace::viewer {

/// Shows whichever Rows it was last given. It never resets, so a view keeps its place while a session grows.
class TableModel : public QAbstractTableModel {
public:
    TableModel(Columns columns, QObject* parent);

    void replace(RowsPtr rows);
    /// Forgets how the rows were worded.
    void refresh();
    const Rows& rows() const { return *rows_; }
    const Columns& columns() const { return columns_; }
    Row row_at(int index) const;
    /// A row's cells, separated by tabs.
    QString text_at(int index) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Columns columns_;
    RowsPtr rows_;
    int count_ = 0;  ///< differs from the size of `rows_` only inside replace()
    mutable std::map<int, Row> recent_;
};

}  // namespace aftertrace::viewer

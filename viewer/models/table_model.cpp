#include "models/table_model.h"

#include <array>

namespace aftertrace::viewer {
namespace {

constexpr std::size_t kRecentRows = 256;

}  // namespace

TableModel::TableModel(Columns columns, QObject* parent)
    : QAbstractTableModel(parent), columns_(std::move(columns)), rows_(std::make_shared<ListedRows>()) {}

void TableModel::replace(RowsPtr rows) {
    const int wanted = rows->size();
    if (wanted < count_) {
        beginRemoveRows({}, wanted, count_ - 1);
        count_ = wanted;
        endRemoveRows();
    }
    rows_ = std::move(rows);
    refresh();
    if (wanted > count_) {
        beginInsertRows({}, count_, wanted - 1);
        count_ = wanted;
        endInsertRows();
    }
}

void TableModel::refresh() {
    recent_.clear();
    if (count_ > 0) {
        Q_EMIT dataChanged(index(0, 0), index(count_ - 1, columnCount() - 1));
    }
}

Row TableModel::row_at(int index) const {
    if (recent_.size() > kRecentRows) {
        recent_.clear();
    }
    const auto [entry, is_new] = recent_.try_emplace(index);
    if (is_new) {
        entry->second = rows_->row(index);
        entry->second.cells.resize(std::max(entry->second.cells.size(), columns_.size()));
    }
    return entry->second;
}

QString TableModel::text_at(int index) const {
    return text_of(row_at(index));
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : count_;
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto cell_text = [&] { return row_at(index.row()).cells[static_cast<std::size_t>(index.column())].text; };
    switch (role) {
        case Qt::DisplayRole:
            return cell_text();
        case Qt::AccessibleTextRole:
            return columns_.size() == 1 ? text_at(index.row()) : cell_text();
        case Qt::AccessibleDescriptionRole: {
            const Row row = row_at(index.row());
            constexpr std::array kFolds{"", "collapsed", "expanded"};
            static_assert(kFolds.size() == static_cast<std::size_t>(Fold::Open) + 1);
            return QString("%1 %2").arg(kFolds[static_cast<std::size_t>(row.fold)], row.tooltip).trimmed();
        }
        case Qt::ToolTipRole: {
            const QString tooltip = row_at(index.row()).tooltip;
            return plain_tooltip(tooltip.isEmpty() ? cell_text() : tooltip);
        }
        default:
            return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const Column& column = columns_[static_cast<std::size_t>(section)];
    if (role == Qt::TextAlignmentRole) {
        return ((column.numeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
    }
    return role == Qt::DisplayRole ? QVariant(QString(column.title)) : QVariant();
}

}  // namespace aftertrace::viewer

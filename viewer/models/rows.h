#pragma once

#include <QStringList>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "live/view_state.h"
#include "models/look.h"

namespace aftertrace::viewer {

enum class Fold : std::uint8_t { Leaf, Closed, Open };

struct Row {
    std::vector<Cell> cells;
    Focus target;
    int depth = 0;
    Fold fold = Fold::Leaf;
    std::string fold_key;
    QString tooltip;
};

/// The branches that a person has opened or closed against their default.
class Folds {
public:
    void toggle(const std::string& key) {
        if (toggled_.erase(key) == 0) {
            toggled_.insert(key);
        }
    }
    void open(const std::string& key, bool open_by_default) {
        if (state(key, open_by_default) == Fold::Closed) {
            toggle(key);
        }
    }
    Fold state(const std::string& key, bool open_by_default) const {
        return toggled_.contains(key) != open_by_default ? Fold::Open : Fold::Closed;
    }

private:
    std::set<std::string> toggled_;
};

/// An immutable table, built on a worker. A tree is its visible rows, each with a depth.
/// A row is worded only when it is shown, which is what keeps a million of them small.
class Rows {
public:
    virtual ~Rows() = default;
    virtual int size() const = 0;
    virtual Row row(int index) const = 0;
    /// The first row that stands for it, or -1.
    virtual int find(const Focus& target) const = 0;
};

/// Its cells, separated by tabs.
inline QString text_of(const Row& row) {
    QStringList texts;
    for (const Cell& cell : row.cells) {
        texts << cell.text;
    }
    return texts.join('\t');
}

using RowsPtr = std::shared_ptr<const Rows>;

/// Rows that are each made from one item of a vector.
template <class Item>
class RowsOf : public Rows {
public:
    int size() const final { return static_cast<int>(items_.size()); }
    Row row(int index) const final { return describe(item(index)); }
    const Item& item(int index) const { return items_[static_cast<std::size_t>(index)]; }

protected:
    virtual Row describe(const Item& item) const = 0;

    template <class Predicate>
    int first_where(Predicate matches) const {
        for (int index = 0; index < size(); ++index) {
            if (matches(item(index))) {
                return index;
            }
        }
        return -1;
    }

    std::vector<Item> items_;
};

/// For short tables.
class ListedRows : public RowsOf<Row> {
public:
    void add(Row row) { items_.push_back(std::move(row)); }
    int find(const Focus& target) const override {
        return first_where([&](const Row& row) { return target && row.target == target; });
    }

private:
    Row describe(const Row& row) const override { return row; }
};

struct Column {
    const char* title;
    const char* widest;  ///< a sample of its widest text; null for a column that takes what is left
    bool numeric = false;
    bool optional = false;  ///< dropped, last first, when the table is narrow, and wider when it is wide
};

using Columns = std::vector<Column>;

}  // namespace aftertrace::viewer

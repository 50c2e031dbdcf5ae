#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

#include "live/state.h"
#include "models/session_rows.h"
#include "panes/panes.h"
#include "widgets/controls.h"
#include "widgets/drawing.h"
#include "widgets/row_view.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

/// Two lines a row, and any number of them selected.
class SessionList : public RowView {
public:
    explicit SessionList(Navigator& navigator) : RowView("Sessions", {{"Session", nullptr}}), navigator_(navigator) {
        setSelectionMode(ExtendedSelection);
        horizontalHeader()->hide();
        verticalHeader()->setDefaultSectionSize(2 * line_height() + 16);
        viewport()->setBackgroundRole(QPalette::Window);
        connect(&navigator, &Navigator::moved, this, [this](const ViewState& from) {
            if (from.sessions != navigator_.view().sessions) {
                resync();
                scroll_to_selection();
            }
        });
    }

    /// With `from_top`, as for a new order, the first rows matter more than the selected ones.
    void show_sessions(const std::shared_ptr<const SessionRows>& rows, bool from_top) {
        // Rows move as the store loads, and a selection that was in view stays in view.
        const bool keep_in_view =
            !selectionModel()->hasSelection() || viewport()->rect().intersects(visualRect(currentIndex()));
        rows_ = rows;
        set_rows(rows);
        if (from_top) {
            scrollToTop();
        } else if (keep_in_view) {
            scroll_to_selection();
        }
    }

    void draw_row(QPainter& painter, const QRect& box, const Row& row, int /*column*/) const override {
        QRect top(box.left() + kPadding + 4, box.top() + 6, box.width() - 2 * kPadding - 4, line_height());
        QRect bottom = top.translated(0, line_height() + 3);
        draw_fold(painter, top, row);
        bottom.setLeft(top.left());
        if (row.fold == Fold::Leaf) {
            take_cell(painter, top, row.cells[kWhenCell], Qt::AlignRight);
            draw_cell(painter, top, row.cells[kTitleCell]);
        } else {
            take_cell(painter, top, row.cells[kTitleCell]);
            draw_cell(painter, top, row.cells[kWhenCell]);
        }
        take_cell(painter, bottom, row.cells[kFindingCell], Qt::AlignRight);
        // The cost is always shown. The origin is cut short for it, and the rest is left out, the size first.
        const int gap = line_height();
        const int cost = width_of(row.cells[kCostCell]) + gap;
        QRect origin(bottom.topLeft(), QSize(std::max(0, bottom.width() - cost), bottom.height()));
        take_cell(painter, origin, row.cells[kOriginCell]);
        bottom.setLeft(std::min(origin.left(), std::max(bottom.left(), bottom.right() - cost + gap)));
        take_cell(painter, bottom, row.cells[kCostCell]);
        const int health = width_of(row.cells[kHealthCell]);
        if (width_of(row.cells[kSizeCell]) + gap + health <= bottom.width()) {
            take_cell(painter, bottom, row.cells[kSizeCell]);
        }
        if (health <= bottom.width()) {
            take_cell(painter, bottom, row.cells[kHealthCell]);
        }
    }

private:
    void select_rows() override {
        const std::vector<std::string>& wanted = navigator_.view().sessions;
        const auto is_wanted = [&](const std::string& id) {
            return std::binary_search(wanted.begin(), wanted.end(), id);
        };
        QItemSelection selection;
        for (int row = 0; rows_ && row < rows_->size(); ++row) {
            const std::vector<std::string> ids = rows_->sessions_at(row);
            if (rows_->is_open_project(row) || !std::all_of(ids.begin(), ids.end(), is_wanted)) {
                continue;
            }
            const bool continues = !selection.isEmpty() && selection.last().bottom() == row - 1;
            const int first = continues ? selection.takeLast().top() : row;
            selection.select(table().index(first, 0), table().index(row, 0));
        }
        if (selection != selectionModel()->selection()) {
            selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
        }
        const bool on_project = currentIndex().isValid() && rows_->is_open_project(currentIndex().row());
        if (!selection.isEmpty() && !selection.contains(currentIndex()) && !(on_project && hasFocus())) {
            selectionModel()->setCurrentIndex(selection.first().topLeft(), QItemSelectionModel::NoUpdate);
        }
    }

    void selected_by_user() override {
        std::set<std::string> ids;
        const QItemSelection selection = selectionModel()->selection();
        for (const QItemSelectionRange& range : selection) {
            for (int row = range.top(); row <= range.bottom(); ++row) {
                // An open project that a range only passes over does not bring in all of its sessions.
                if (!rows_->is_open_project(row) || row == currentIndex().row()) {
                    const std::vector<std::string> some = rows_->sessions_at(row);
                    ids.insert(some.begin(), some.end());
                }
            }
        }
        navigator_.select_sessions({ids.begin(), ids.end()});
        resync();
    }

    Navigator& navigator_;
    std::shared_ptr<const SessionRows> rows_;
};

class SessionsPane : public QWidget {
public:
    explicit SessionsPane(State& state)
        : state_(state), job_(state.workspace.worker(Workspace::Lane::Quick)), list_(new SessionList(state.navigator)) {
        QLineEdit* filter = filter_box("Filter sessions", "Filter sessions");
        forward_arrow_keys(filter, list_);
        QBoxLayout* layout = column_in(this);
        layout->addWidget(bar_of({filter, make_sort_button()}));
        layout->addWidget(list_);
        setFocusProxy(list_);
        connect(filter, &QLineEdit::textChanged, this, [this](const QString& text) {
            options_.filter = text;
            rebuild(Cause::NewQuestion);
        });
        connect(list_, &RowView::fold_toggled, this, [this](const std::string& key) {
            options_.folds.toggle(key);
            rebuild(Cause::NewQuestion);
        });
        connect(&state.workspace, &Workspace::catalog_changed, this, [this] { rebuild(Cause::NewData); });
        connect(&state.workspace, &Workspace::held_calls_changed, this, [this] { rebuild(Cause::NewData); });
        connect(&state.workspace, &Workspace::sessions_changed, this, [this] { rebuild(Cause::NewData); });
        connect(&state.navigator, &Navigator::moved, this, [this](const ViewState& from) {
            if (from.dates != state_.view().dates) {
                reorder();
            }
        });
        options_.opened_at = now();
        rebuild(Cause::NewData);
    }

private:
    QToolButton* make_sort_button() {
        const QStringList orders{"Latest first",        "Most expensive first", "Lowest health first",
                                 "Worst finding first", "Most calls first",     "By title"};
        Preferences& preferences = state_.preferences;
        QToolButton* button =
            sort_button("Sort sessions", orders, static_cast<int>(preferences.session_order), [this](int order) {
                state_.preferences.session_order = static_cast<SessionOrder>(order);
                reorder();
            });
        button->menu()->addSeparator();
        add_switch(*button->menu(), "Group by project", preferences.group_by_project);
        add_switch(*button->menu(), "Show sessions with no prompt and no call", preferences.show_empty_sessions);
        return button;
    }

    void add_switch(QMenu& menu, const QString& text, bool& preference) {
        QAction* action = menu.addAction(text);
        action->setCheckable(true);
        action->setChecked(preference);
        connect(action, &QAction::toggled, this, [this, &preference](bool on) {
            preference = on;
            reorder();
        });
    }

    void reorder() {
        reordered_ = true;
        rebuild(Cause::NewQuestion);
    }

    void rebuild(Cause cause) {
        const CatalogPtr& catalog = state_.workspace.catalog();
        options_.home = state_.workspace.locations().home;
        options_.preferences = state_.preferences;
        options_.dates = state_.view().dates;
        options_.held = state_.workspace.held_calls();
        options_.selected = state_.workspace.sessions();
        for (const std::string& id : state_.view().sessions) {
            options_.read_until[id] = now();
        }
        list_->set_placeholder(catalog->loading ? "Reading the store…"
                                                : "No session matches the filter and the dates.");
        job_.run(
            cause,
            [catalog, options = options_](const Ticket&) { return std::make_shared<SessionRows>(catalog, options); },
            [this](const std::shared_ptr<const SessionRows>& rows) {
                list_->show_sessions(rows, std::exchange(reordered_, false));
            });
    }

    State& state_;
    Job job_;
    SessionList* list_;
    SessionOptions options_;
    bool reordered_ = false;
};

}  // namespace

QWidget* make_sessions_pane(State& state) {
    return new SessionsPane(state);
}

}  // namespace aftertrace::viewer

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

#include "models/session_rows.h"
#include "models/state.h"
#include "widgets/controls.h"
#include "widgets/drawing.h"
#include "widgets/panes.h"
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
            if (from.sessions != navigator_.place().sessions) {
                resync();
                scroll_to_selection();
            }
        });
    }

    void show_sessions(const std::shared_ptr<const SessionRows>& rows) {
        // Rows move as the store loads, and a selection that was in view stays in view.
        const bool keep_in_view =
            !selectionModel()->hasSelection() || viewport()->rect().intersects(visualRect(currentIndex()));
        rows_ = rows;
        set_rows(rows);
        if (keep_in_view) {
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
        for (const SessionCell part : {kHealthCell, kCostCell, kSizeCell}) {
            if (width_of(row.cells[part]) <= bottom.width()) {
                take_cell(painter, bottom, row.cells[part]);
            }
        }
    }

private:
    void select_rows() override {
        const std::vector<std::string>& wanted = navigator_.place().sessions;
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
        steer_from(filter, list_);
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
        rebuild(Cause::NewData);
    }

private:
    QToolButton* make_sort_button() {
        const QStringList orders{"Latest first",          "Dearest first",    "Lowest health first",
                                 "Gravest finding first", "Most calls first", "By title"};
        QToolButton* button = sort_button("Sort sessions", orders, [this](int order) {
            options_.order = static_cast<SessionOrder>(order);
            rebuild(Cause::NewQuestion);
            list_->scrollToTop();
        });
        button->menu()->addSeparator();
        QAction* grouped = button->menu()->addAction("Group by project");
        grouped->setCheckable(true);
        grouped->setChecked(options_.grouped);
        connect(grouped, &QAction::toggled, this, [this](bool on) {
            options_.grouped = on;
            rebuild(Cause::NewQuestion);
        });
        return button;
    }

    void rebuild(Cause cause) {
        const CatalogPtr& catalog = state_.workspace.catalog();
        options_.home = state_.workspace.locations().home;
        list_->set_placeholder(catalog->loading ? "Reading the store…" : "No session matches.");
        job_.run(
            cause,
            [catalog, options = options_](const Ticket&) { return std::make_shared<SessionRows>(catalog, options); },
            [this](const std::shared_ptr<const SessionRows>& rows) { list_->show_sessions(rows); });
    }

    State& state_;
    Job job_;
    SessionList* list_;
    SessionOptions options_;
};

}  // namespace

QWidget* make_sessions_pane(State& state) {
    return new SessionsPane(state);
}

}  // namespace aftertrace::viewer

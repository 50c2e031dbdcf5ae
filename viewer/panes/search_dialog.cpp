#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>

#include "live/state.h"
#include "models/answer_rows.h"
#include "panes/panes.h"
#include "report/text/units.h"
#include "widgets/controls.h"
#include "widgets/row_view.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr int kTypingPause = 150;
constexpr std::size_t kMaxHits = 200;

struct Found {
    RowsPtr rows = std::make_shared<ListedRows>();
    QString remark;
    bool failed = false;
};

Found find_in(const Catalog& catalog, const std::optional<library::Snapshot>& snapshot, const TimeRange& dates,
              const std::string& text, const Progress& progress) {
    const Result<queries::Query> query = queries::Query::parse(text);
    if (!query || !catalog.snapshot || !snapshot) {
        return {.remark = line_of(query ? catalog.problem : query.error().message), .failed = true};
    }
    const auto answer =
        queries::search(*snapshot, *query, {dates.scope()}, {.limit = kMaxHits, .touches = true}, progress);
    Found found{search_rows(answer.value, catalog)};
    const std::string hits = report::counted(static_cast<std::uint64_t>(found.rows->size()), "result");
    found.remark =
        text_of(answer.value.more ? "The latest " + hits : hits) + (dates.is_set() ? " on the chosen dates" : "");
    if (!answer.problems.empty()) {
        found.remark += ". " + text_of(report::counted(answer.problems.size(), "session")) + " could not be read";
    }
    return found;
}

class SearchDialog : public QDialog {
public:
    SearchDialog(State& state, QWidget* window)
        : QDialog(window), state_(state), job_(state.workspace.worker(Workspace::Lane::Queries)) {
        setObjectName("sheet");
        setWindowTitle("Search everything");
        setAttribute(Qt::WA_DeleteOnClose);
        resize(std::min(window->width() * 4 / 5, line_height() * 70),
               std::min(window->height() * 2 / 3, line_height() * 40));
        box_->setFont(text_font(1.15));
        forward_arrow_keys(box_, results_);
        QBoxLayout* layout = column_in(this);
        layout->addWidget(bar_of({box_}));
        layout->addWidget(results_);
        layout->addWidget(bar_of({remark_, plain_label("↑↓ choose    Enter go there    Esc close", Tone::Muted)}));
        results_->set_placeholder("What you can type:", text_of(queries::query_help()));

        pause_.setSingleShot(true);
        pause_.callOnTimeout(this, [this] { search(); });
        connect(box_, &QLineEdit::textChanged, this, [this] {
            job_.cancel();
            waiting_ = true;
            go_when_found_ = false;
            pause_.start(kTypingPause);
        });
        connect(box_, &QLineEdit::returnPressed, this, [this] { go(); });
        connect(results_, &RowView::open_requested, this, [this] { go(); });
        connect(results_, &RowView::clicked, this, [this] { go(); });
    }

private:
    void search() {
        const std::string text = box_->text().trimmed().toStdString();
        if (text.empty()) {
            show_found({});
            return;
        }
        remark_->setText("Searching…");
        if (state_.workspace.catalog()->loading) {
            pause_.start(kTypingPause);
            return;
        }
        job_.run(
            Cause::NewQuestion,
            [text, dates = state_.view().dates, catalog = state_.workspace.catalog(),
             snapshot = state_.workspace.snapshot()](const Ticket& ticket) {
                return std::make_shared<Found>(find_in(*catalog, snapshot, dates, text, ticket.progress()));
            },
            [this](const std::shared_ptr<const Found>& found) { show_found(*found); });
    }

    void show_found(const Found& found) {
        waiting_ = false;
        results_->set_rows(found.rows);
        results_->selectRow(0);
        remark_->setText(found.remark);
        set_tone(remark_, found.failed ? Tone::Danger : Tone::Muted);
        if (std::exchange(go_when_found_, false)) {
            go();
        }
    }

    /// Enter that comes before the results waits for them.
    void go() {
        go_when_found_ = waiting_;
        if (!waiting_ && results_->currentIndex().isValid()) {
            const Focus target = results_->table().row_at(results_->currentIndex().row()).target;
            accept();
            state_.navigator.reveal(target);
        }
    }

    State& state_;
    Job job_;
    QTimer pause_;
    QLineEdit* box_ = filter_box("Search everything", "Text or a path, in every session");
    RowView* results_ = new RowView("Search results", search_columns());
    QLabel* remark_ = shrinking(plain_label({}, Tone::Muted));
    bool waiting_ = false;
    bool go_when_found_ = false;
};

}  // namespace

void open_search(State& state, QWidget* window) {
    (new SearchDialog(state, window))->open();
}

}  // namespace aftertrace::viewer

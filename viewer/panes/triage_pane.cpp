#include <QAction>
#include <QBoxLayout>
#include <QLineEdit>
#include <QToolButton>
#include <algorithm>

#include "models/triage_rows.h"
#include "panes/live_pane.h"
#include "panes/panes.h"
#include "rules/exceptions.h"
#include "widgets/controls.h"
#include "widgets/row_view.h"

namespace aftertrace::viewer {
namespace {

using queries::ResolveAs;

class TriagePane : public LivePane {
public:
    explicit TriagePane(State& state)
        : LivePane(state),
          resolve_job_(state.workspace.worker(Workspace::Lane::Queries)),
          table_(add_table("Findings", TriageRows::columns())),
          dismiss_(add_action("Dismiss", QKeySequence::Delete, [this] { dismiss(); })),
          rotated_(add_action("Rotated", Qt::Key_R, [this] { resolve_selected(ResolveAs::Rotated); })),
          reopen_(add_action("Reopen", Qt::Key_O, [this] { resolve_selected(ResolveAs::Open); })),
          undo_(add_action("Take back", QKeySequence::Undo, [this] { take_back(); })) {
        set_names(note_, "Note");
        note_->setPlaceholderText("A note to keep with the next decision");
        table_->setContextMenuPolicy(Qt::ActionsContextMenu);
        QWidgetList controls;
        for (QAction* action : table_->actions()) {
            auto* button = new QToolButton;
            button->setDefaultAction(action);
            set_names(button, action->text());
            controls << button;
        }
        controls << note_;
        // Too seldom used for a button.
        exception_ = add_action("Copy Rule to Always Allow This", Qt::Key_A, [this] { copy_exception(); });
        QBoxLayout* layout = column_in(this);
        layout->addWidget(bar_of(controls, static_cast<int>(controls.size()) - 1));
        layout->addWidget(table_);
        setFocusProxy(table_);
        connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { enable_actions(); });
        connect(&state.secrets, &SecretWatch::changed, this, [this] { invalidate(Cause::NewData); });

        enable_actions();
    }

private:
    QAction* add_action(const QString& text, const QKeySequence& keys, const std::function<void()>& run) {
        auto* action = new QAction(text, this);
        action->setShortcut(keys);
        action->setShortcutContext(Qt::WidgetShortcut);
        action->setToolTip(text + " (" + keys.toString(QKeySequence::NativeText) + ')');
        connect(action, &QAction::triggered, this, run);
        table_->addAction(action);
        return action;
    }

    const TriageItem* selected() const {
        const int row = table_->selected_row();
        return rows_ && row >= 0 && row < rows_->size() && rows_->item(row).is_subject() ? &rows_->item(row) : nullptr;
    }

    void enable_actions() {
        const TriageItem* item = selected();
        const bool is_open = item != nullptr && item->status() == ResolveAs::Open;
        const bool is_secret = item != nullptr && item->secret != nullptr;
        dismiss_->setText(is_secret ? "Not a secret" : "Dismiss");
        dismiss_->setEnabled(is_open);
        rotated_->setEnabled(is_open && is_secret);
        reopen_->setEnabled(item != nullptr && !is_open);
        exception_->setEnabled(item != nullptr && !is_secret);
        undo_->setEnabled(!reversals_.empty());
    }

    void dismiss() {
        if (const TriageItem* item = selected()) {
            resolve_selected(item->secret != nullptr ? ResolveAs::NotSecret : ResolveAs::Reviewed);
        }
    }

    void copy_exception() {
        if (const TriageItem* item = selected(); item != nullptr && item->secret == nullptr) {
            copy(text_of(rules::exception_lines(item->findings.front().finding)));
            Q_EMIT state_.announced("Copied. Add the lines to " + line_of(state_.workspace.locations().config) +
                                    "/rules.toml.");
        }
    }

    void resolve_selected(ResolveAs status) {
        if (const TriageItem* item = selected()) {
            decided_row_ = table_->selected_row();
            decided_text_ = table_->table().text_at(decided_row_);
            resolve({item->ids(), status, note_->text().toStdString()},
                    queries::ResolveRequest{item->ids(), item->status()});
        }
    }

    void take_back() {
        const queries::ResolveRequest request = reversals_.back();
        reversals_.pop_back();
        enable_actions();
        resolve(request, std::nullopt);
    }

    void resolve(const queries::ResolveRequest& request, const std::optional<queries::ResolveRequest>& reversal) {
        if (!state_.workspace.catalog()->snapshot) {
            Q_EMIT state_.announced("Wait until the store has loaded.");
            return;
        }
        resolve_job_.run(
            Cause::NewTask,
            [request, snapshot = state_.workspace.snapshot()](const Ticket&) {
                return std::make_shared<Result<queries::Resolved>>(queries::resolve(*snapshot, request));
            },
            [this, reversal, status = request.as](const std::shared_ptr<const Result<queries::Resolved>>& done) {
                if (!*done) {
                    decided_row_ = -1;
                    Q_EMIT state_.announced("Not changed: " + line_of(done->error().message));
                    return;
                }
                if (reversal) {
                    reversals_.push_back(*reversal);
                }
                note_->clear();

                Q_EMIT state_.announced("Marked as " + text_of(name_of(status)) +
                                        (reversal ? ". Ctrl+Z takes it back." : "."));
                state_.workspace.reload();
            });
    }

    void rebuild(Cause cause) override {
        job_.run(
            cause,
            [sessions = state_.workspace.sessions(), secrets = state_.secrets.flows(), range = state_.view().range,
             folds = folds_](const Ticket&) { return std::make_shared<TriageRows>(sessions, secrets, range, folds); },
            [this](const std::shared_ptr<const TriageRows>& rows) { show_rows(rows); });
    }

    void let_go() override { rows_.reset(); }

    void show_rows(const std::shared_ptr<const TriageRows>& rows) {
        rows_ = rows;
        table_->set_rows(rows);
        // Once what was closed has gone, the next one takes its place, so that a key can be pressed again and again.
        if (decided_row_ >= 0 &&
            (decided_row_ >= rows->size() || table_->table().text_at(decided_row_) != decided_text_)) {
            table_->selectRow(std::min(std::exchange(decided_row_, -1), rows->size() - 1));
        }
        table_->set_placeholder(
            placeholder(state_.secrets.is_known() ? "The rules flag nothing." : "Looking for secrets…"));
        enable_actions();
    }

    Job resolve_job_;
    RowView* table_;
    QAction* dismiss_;
    QAction* rotated_;
    QAction* reopen_;
    QAction* undo_;
    QAction* exception_ = nullptr;
    QLineEdit* note_ = new QLineEdit;
    std::shared_ptr<const TriageRows> rows_;

    std::vector<queries::ResolveRequest> reversals_;
    int decided_row_ = -1;  ///< until the rows show the decision
    QString decided_text_;
};

}  // namespace

QWidget* make_triage_pane(State& state) {
    return new TriagePane(state);
}

}  // namespace aftertrace::viewer

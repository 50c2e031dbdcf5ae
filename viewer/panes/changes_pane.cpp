#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QSplitter>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "panes/live_pane.h"
#include "panes/panes.h"
#include "panes/undo_dialog.h"
#include "widgets/controls.h"
#include "widgets/listing_view.h"
#include "widgets/row_view.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr qsizetype kMaxViewedKept = 2000;
constexpr Index kMaxPromptsListed = 30;
constexpr std::size_t kPromptMenuColumns = 70;

class ChangesPane : public LivePane {
public:
    explicit ChangesPane(State& state)
        : LivePane(state, Workspace::Lane::Queries),
          listing_job_(state.workspace.worker(Workspace::Lane::Queries)),
          files_(add_table("Changed files", ChangeRows::columns())) {
        files_->horizontalHeader()->hide();
        totals_->setObjectName("change_totals");
        notes_->setWordWrap(true);
        notes_->setContentsMargins(8, 0, 8, 6);
        notes_->hide();
        call_only_->setToolTip("Only what the selected call changed");
        blame_->setToolTip("Who wrote each line of the file as it is now");
        connect(sides_, &QSplitter::splitterMoved, this, [this] { sides_were_moved_ = true; });
        QToolButton* patch = toggle_button("Copy as patch", "Copy as patch");
        patch->setCheckable(false);
        QBoxLayout* layout = column_in(this);
        layout->addWidget(bar_of(
            {totals_, make_prompt_button(), call_only_, make_viewed_button(), blame_, patch, make_undo_button()}));
        layout->addWidget(notes_);
        layout->addWidget(sides_, 1);
        setFocusProxy(files_);

        connect(patch, &QToolButton::clicked, this, [this] { copy(text_of(rows_->patch())); });
        connect(call_only_, &QToolButton::toggled, this, [this] { invalidate(Cause::NewQuestion); });
        connect(blame_, &QToolButton::toggled, this, [this] { read_listing(Cause::NewQuestion); });
        connect(listing_, &ListingView::open_requested, &state.navigator, &Navigator::reveal);
        connect(files_, &RowView::chosen, this, [this] { read_listing(Cause::NewQuestion); });
        connect(files_, &RowView::clicked, this, [this](const QModelIndex& index) {
            if (index.column() == kUndoColumn && !index.data().toString().isEmpty()) {
                undo_file();
            } else if (index.column() == kActionColumn) {
                toggle_viewed();
            }
        });
        connect(&state.navigator, &Navigator::moved, this, [this](const ViewState& from) { follow_focus(from); });
        connect(&state.workspace, &Workspace::catalog_changed, this, [this] { look_for_overwrites(); });
        // Its diffs can be a good part of a session, and are worked out again whenever it is shown.
        connect(&state.workspace, &Workspace::sessions_changed, this, [this] {
            if (!isVisible()) {
                let_go();
            }
        });
        follow_focus({});
    }

private:
    void resizeEvent(QResizeEvent* /*event*/) override {
        if (!sides_were_moved_) {
            const int list = std::min(width() * 36 / 100, line_height() * 34);
            sides_->setSizes({list, width() - list});
        }
    }

    /// An overwrite is a finding of another session, so the rest of their news is of no interest.
    void look_for_overwrites() {
        const Catalog& catalog = *state_.workspace.catalog();
        std::uint64_t findings = 0;
        for (const analysis::Summary& summary : catalog.summaries) {
            findings += summary.findings;
        }
        if (catalog.snapshot && findings != std::exchange(findings_in_store_, findings)) {
            invalidate(Cause::NewData);
        }
    }

    static QToolButton* menu_button(const QString& name, const QString& text) {
        QToolButton* button = toggle_button(name, text);
        button->setCheckable(false);
        button->setPopupMode(QToolButton::InstantPopup);
        button->setMenu(new QMenu(button));
        return button;
    }

    QToolButton* make_prompt_button() {
        QToolButton* button = menu_button("By prompt", "By &prompt…");
        button->setToolTip("Only what one prompt led to");
        connect(button->menu(), &QMenu::aboutToShow, this, [this, menu = button->menu()] { list_prompts(*menu); });
        return button;
    }

    /// Choosing one sets the time range to its turn. Of many, those around the selection or the range are listed.
    void list_prompts(QMenu& menu) {
        menu.clear();
        menu.addAction("All prompts", this, [this] { state_.navigator.set_range({}); });
        const OpenSessions& sessions = *state_.workspace.sessions();
        if (sessions.loaded.empty()) {
            return;
        }
        const session::Session& session =
            (shown_file() != nullptr ? shown_file()->analyzed : sessions.loaded.back())->session;
        const auto count = static_cast<Index>(session.prompts.size());
        const Focus& target = state_.view().focus;
        const Index centre = target.kind == Focus::Kind::Prompt && target.session == session.id
                                 ? target.index
                                 : session::prompt_before(session, state_.view().range.until - 1);
        const Index end = std::min(count, std::max(kMaxPromptsListed, std::min(centre, count) + kMaxPromptsListed / 2));
        menu.addSeparator();
        for (Index at = end - std::min(end, kMaxPromptsListed); at < end; ++at) {
            const session::Message& prompt = session.prompts[at];
            const TimeRange turn{prompt.time, at + 1 < count ? session.prompts[at + 1].time : INT64_MAX};
            const QString text = shortened(line_of(prompt.summary), kPromptMenuColumns).replace('&', "&&");
            QAction* action =
                menu.addAction(day_and_time(prompt.time) + "  " + text, this, [this, turn, id = session.id] {
                    call_only_->setChecked(false);
                    state_.navigator.select_sessions({id});
                    state_.navigator.set_range(turn);
                });
            action->setCheckable(true);
            action->setChecked(turn == state_.view().range);
        }
    }

    QToolButton* make_viewed_button() {
        auto* action = new QAction("Viewed", this);
        action->setShortcut(Qt::Key_V);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        action->setToolTip("Tick this file off, or take the tick away (V)");
        addAction(action);
        connect(action, &QAction::triggered, this, [this] { toggle_viewed(); });
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        set_names(button, "Viewed");
        return button;
    }

    void toggle_viewed() {
        if (shown_file() == nullptr) {
            return;
        }
        QStringList& viewed = state_.viewed_changes;
        if (const QString key = shown_file()->viewed_key(); !viewed.removeOne(key)) {
            viewed << key;
            viewed.remove(0, std::max<qsizetype>(0, viewed.size() - kMaxViewedKept));
        }
        files_->refresh();
    }

    QToolButton* make_undo_button() {
        QToolButton* button = menu_button("Undo", "&Undo…");
        QMenu* menu = button->menu();
        QAction* file = menu->addAction("This &File…", this, [this] { undo_file(); });
        QAction* call = menu->addAction("The Selected &Call…", this, [this] { undo(scope_of_call()); });
        QAction* range = menu->addAction("This &Prompt or Time Range…", this, [this] { undo_in(state_.view().range); });
        QAction* whole = menu->addAction("The Whole &Session…", this, [this] { undo_in({}); });
        menu->addSeparator();
        menu->addAction("&Redo…", this, [this] { open_undo(state_, std::nullopt, window()); });
        connect(menu, &QMenu::aboutToShow, this, [=, this] {
            file->setEnabled(shown_file() != nullptr);
            whole->setEnabled(shown_file() != nullptr);
            range->setEnabled(shown_file() != nullptr && state_.view().range.is_set());
            call->setEnabled(scope_of_call().has_value());
        });
        return button;
    }

    const ChangeItem* shown_file() const {
        const int row = files_->selected_row();
        return row >= 0 && row < rows_->size() ? &rows_->item(row) : nullptr;
    }

    /// Without moving the window's focus. A file with lines to show goes before one without.
    void select_a_file() {
        if (shown_file() != nullptr || rows_->size() == 0) {
            return;
        }
        int row = 0;
        while (row < rows_->size() && rows_->item(row).file.hunks.empty()) {
            ++row;
        }
        files_->show_focus(Focus::file(rows_->item(row % rows_->size()).file.path));
    }

    std::optional<queries::ChangeScope> scope_of_call() const {
        const analysis::AnalyzedPtr analyzed = state_.workspace.sessions()->find(call_.session);
        const Index call = analyzed ? session::find_call(analyzed->session, call_.key) : kNone;
        return call == kNone ? std::nullopt : std::optional(queries::ChangeScope{call_.session, call});
    }

    void undo(const std::optional<queries::ChangeScope>& scope) {
        if (scope) {
            open_undo(state_, scope, window());
        }
    }

    /// Of the shown file's session. The rows may have been replaced while the menu was open.
    void undo_in(const TimeRange& range) {
        if (const ChangeItem* shown = shown_file()) {
            undo(queries::ChangeScope{.session = shown->scope.session, .since = range.since, .until = range.until});
        }
    }

    void undo_file() {
        if (const ChangeItem* shown = shown_file()) {
            undo(shown->scope);
        }
    }

    /// Choosing a file moves the window's focus, so the call is remembered apart from it.
    void follow_focus(const ViewState& from) {
        const Focus& target = state_.view().focus;
        if (target.kind != Focus::Kind::File) {
            call_ = target.kind == Focus::Kind::Call ? target : Focus();
        }
        call_only_->setEnabled(static_cast<bool>(call_));
        if (!call_) {
            call_only_->setChecked(false);
        }
        if (from.focus == target) {
            return;
        }
        if (call_only_->isChecked() && target.kind == Focus::Kind::Call) {
            invalidate(Cause::NewQuestion);
        } else {
            read_listing(Cause::NewQuestion);
        }
    }

    bool is_changed_by_move(const ViewState& from) const override {
        return LivePane::is_changed_by_move(from) ||
               (from.pane != Pane::Changes && state_.view().pane == Pane::Changes);
    }

    void rebuild(Cause cause) override {
        const OpenSessionsPtr& sessions = state_.workspace.sessions();
        if (sessions->loading || sessions->ids != rows_->sessions()->ids) {
            let_go();
        }
        if (sessions->loading) {
            job_.cancel();
            return;
        }
        job_.run(
            cause,
            [sessions, snapshot = state_.workspace.snapshot(), viewed = &state_.viewed_changes,
             range = state_.view().range, call = call_only_->isChecked() ? call_ : Focus()](const Ticket& ticket) {
                return snapshot
                           ? std::make_shared<ChangeRows>(sessions, *snapshot, range, call, viewed, ticket.progress())
                           : std::make_shared<ChangeRows>();
            },
            [this, cause](const std::shared_ptr<const ChangeRows>& rows) { show_rows(rows, cause); });
    }

    void let_go() override {
        show_rows(std::make_shared<ChangeRows>(), Cause::NewQuestion);
        files_->set_placeholder("Loading…");
    }

    void show_rows(const std::shared_ptr<const ChangeRows>& rows, Cause cause) {
        rows_ = rows;
        files_->set_rows(rows);
        files_->set_placeholder(placeholder(state_.view().range.is_set() || call_only_->isChecked()
                                                ? "No change to a file was recorded in this part of the session."
                                                : "No change to a file was recorded."));
        totals_->setText(rows->totals());
        notes_->setText(line_of(join(rows->notes(), " ")));
        notes_->setVisible(!rows->notes().empty());
        read_listing(cause);
    }

    void read_listing(Cause cause) {
        select_a_file();
        if (shown_file() == nullptr || !isVisible() || !state_.workspace.snapshot()) {
            listing_job_.cancel();
            listing_->set_listing(std::make_shared<Listing>(), false);
            return;
        }
        listing_job_.run(
            cause,
            [rows = rows_, change = shown_file(), blame = blame_->isChecked(),
             snapshot = state_.workspace.snapshot()](const Ticket&) {
                return std::make_shared<Listing>(blame ? blame_listing(*snapshot, change->file.path)
                                                       : diff_listing(*snapshot, *change));
            },
            [this, cause](const std::shared_ptr<const Listing>& listing) {
                listing_->set_listing(listing, cause == Cause::NewData);
                if (cause == Cause::NewQuestion) {
                    listing_->show_focus(state_.view().focus);
                }
            });
    }

    Job listing_job_;
    RowView* files_;
    ListingView* listing_ = new ListingView("Diff");
    QSplitter* sides_ = split_between(Qt::Horizontal, files_, listing_);
    bool sides_were_moved_ = false;
    std::uint64_t findings_in_store_ = 0;
    QLabel* totals_ = shrinking(plain_label());
    QLabel* notes_ = plain_label({}, Tone::Muted);
    QToolButton* call_only_ = toggle_button("Selected call only", "Selected call");
    QToolButton* blame_ = toggle_button("Blame", "&Blame");
    std::shared_ptr<const ChangeRows> rows_ = std::make_shared<ChangeRows>();
    Focus call_;
};

}  // namespace

QWidget* make_changes_pane(State& state) {
    return new ChangesPane(state);
}

}  // namespace aftertrace::viewer

#include "panes/undo_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QPushButton>
#include <algorithm>

#include "approvals/agent_process.h"
#include "queries/undo.h"
#include "report/text/units.h"
#include "widgets/controls.h"
#include "widgets/page_view.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

using history::UndoPlan;
using history::UndoStep;

constexpr std::size_t kMaxStepsListed = 500;

bool writes_a_file(const UndoStep& step) {
    return step.writes && !step.is_folder;
}

bool needs_attention(const UndoStep& step) {
    return !step.is_folder && !history::is_whole(step.result);
}

std::shared_ptr<Page> plan_page(const QString& title, const Result<UndoPlan>& plan) {
    auto page = std::make_shared<Page>();
    page->title(title);
    if (!plan) {
        page->note(capitalised(plan.error().message), Tone::Danger);
        return page;
    }
    page->note(line_of(plan->root));
    std::size_t files = 0;
    for (const bool troubled : {true, false}) {
        for (const UndoStep& step : plan->steps) {
            if (!step.is_folder && needs_attention(step) == troubled && files++ < kMaxStepsListed) {
                page->add(Block::Style::Field,
                          {{capitalised(name_of(step.result)), troubled ? Tone::Danger : Tone::Muted},
                           {.text = path_text(step.path, {.project = plan->root}), .mono = true},
                           {"  " + line_of(step.reason), Tone::Muted}});
            }
        }
    }
    page->note_rest(files, kMaxStepsListed, "file");
    if (files == 0) {
        page->note("There is nothing to take back.");
    }
    for (const std::string& note : plan->notes) {
        page->add(Block::Style::Entry, {{line_of(note), Tone::Warning}});
    }
    return page;
}

Result<UndoPlan> carried_out(const Locations& locations, UndoPlan plan) {
    if (approvals::started_by_agent()) {
        return fail("refused: this window was started from inside an agent");
    }
    RETURN_IF_ERROR(history::carry_out(locations, plan));
    return plan;
}

class UndoDialog : public QDialog {
public:
    UndoDialog(State& state, const std::optional<queries::ChangeScope>& scope, QWidget* window)
        : QDialog(window), state_(state), job_(state.workspace.worker(Workspace::Lane::Queries)) {
        setObjectName("sheet");
        setWindowTitle(scope ? "Undo" : "Redo");
        setAttribute(Qt::WA_DeleteOnClose);
        resize(line_height() * 44, line_height() * 22);
        confirm_->setEnabled(false);
        QBoxLayout* layout = column_in(this);
        layout->addWidget(page_);
        layout->addWidget(bar_of({new QWidget, cancel_, confirm_}));
        cancel_->setFocus();
        connect(cancel_, &QPushButton::clicked, this, &QDialog::reject);
        connect(confirm_, &QPushButton::clicked, this, [this] { carry_out(); });
        auto waiting = std::make_shared<Page>();
        waiting->note("Working out the plan…");
        page_->set_page(waiting, false);
        job_.run(
            Cause::NewQuestion,
            [scope, snapshot = state.workspace.snapshot()](const Ticket&) {
                return std::make_shared<Result<UndoPlan>>(scope ? queries::plan_undo(*snapshot, *scope)
                                                                : history::plan_redo(snapshot->locations()));
            },
            [this](const PlanPtr& plan) { show_plan(plan); });
    }

    /// Once files are being written, the person must learn what came of it.
    void reject() override {
        if (cancel_->isEnabled()) {
            QDialog::reject();
        }
    }

private:
    using PlanPtr = std::shared_ptr<const Result<UndoPlan>>;

    static std::uint64_t files_written_by(const Result<UndoPlan>& plan) {
        return plan ? static_cast<std::uint64_t>(std::ranges::count_if(plan->steps, writes_a_file)) : 0;
    }

    void show_plan(const PlanPtr& plan) {
        plan_ = plan;
        page_->set_page(plan_page("The plan. Nothing has been changed yet.", *plan), false);
        confirm_->setText("&Change " + text_of(report::counted(files_written_by(*plan), "file")));
        confirm_->setEnabled(files_written_by(*plan) > 0);
    }

    void carry_out() {
        confirm_->hide();
        cancel_->setEnabled(false);
        job_.run(
            Cause::NewTask,
            [locations = state_.workspace.locations(), plan = plan_](const Ticket&) {
                return std::make_shared<Result<UndoPlan>>(carried_out(locations, **plan));
            },
            [this](const PlanPtr& done) { show_outcome(*done); });
    }

    void show_outcome(const Result<UndoPlan>& done) {
        cancel_->setEnabled(true);
        if (done && std::ranges::none_of(done->steps, needs_attention)) {
            Q_EMIT state_.announced("Changed " + text_of(report::counted(files_written_by(done), "file")) +
                                    (done->redoes.empty() ? ". Undo > Redo takes that back." : "."));
            accept();
        } else {
            page_->set_page(plan_page(done ? "Not everything was taken back" : "It did not finish", done), false);
            cancel_->setText("Close");
        }
    }

    State& state_;
    Job job_;
    PlanPtr plan_;
    PageView* page_ = new PageView("Undo plan");
    QPushButton* cancel_ = push_button("Cancel undo", "Cancel");
    QPushButton* confirm_ = push_button("Confirm undo", "&Change the files", true);
};

}  // namespace

void open_undo(State& state, const std::optional<queries::ChangeScope>& scope, QWidget* window) {
    if (state.workspace.sessions()->snapshot) {
        (new UndoDialog(state, scope, window))->open();
    }
}

}  // namespace aftertrace::viewer

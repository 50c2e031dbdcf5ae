#include <QBoxLayout>
#include <QTabBar>

#include "pages/history_pages.h"
#include "pages/record_pages.h"
#include "pages/sessions_page.h"
#include "panes/live_pane.h"
#include "panes/panes.h"
#include "widgets/controls.h"
#include "widgets/page_view.h"

namespace aftertrace::viewer {
namespace {

using Kind = Focus::Kind;

/// A history reads every log, so a store that keeps changing has it gathered again only this often.
constexpr int kHistoryRefreshMillis = 3000;

bool spans_sessions(const Focus& target) {
    return target.kind == Kind::File || target.kind == Kind::Secret;
}

bool is_about_sessions(const Focus& target) {
    return target.kind == Kind::None || target.kind == Kind::Session;
}

class DetailPane : public LivePane {
public:
    explicit DetailPane(State& state)
        : LivePane(state, Workspace::Lane::Quick),
          history_job_(state.workspace.worker(Workspace::Lane::Queries)),
          page_(add_page("Detail")) {
        forms_->setObjectName("detail_form");
        forms_->setAccessibleName("Form of the detail");
        forms_->setExpanding(false);
        forms_->setDrawBase(false);
        forms_->addTab("Detail");
        forms_->addTab("Raw record");
        QBoxLayout* layout = column_in(this);
        layout->addWidget(forms_);
        layout->addWidget(page_);
        setFocusProxy(page_);
        connect(forms_, &QTabBar::currentChanged, this, [this] { invalidate(Cause::NewQuestion); });
        connect(&state.auditor, &Auditor::changed, this, [this] {
            if (is_about_sessions(state_.view().focus)) {
                invalidate(Cause::NewData);
            }
        });
        connect(&state.workspace, &Workspace::catalog_changed, this, [this] { invalidate(Cause::NewData); });
        connect(&state, &State::ticked, this, [this] { invalidate(Cause::NewData); });
        history_refresh_.setSingleShot(true);
        history_refresh_.callOnTimeout(this, [this] { gather_history(Cause::NewData); });
    }

private:
    bool is_changed_by_move(const ViewState& from) const override { return from.focus != state_.view().focus; }

    void rebuild(Cause cause) override {
        const Focus& target = state_.view().focus;
        if (cause == Cause::NewQuestion) {
            job_.cancel();
            history_job_.cancel();
            history_refresh_.stop();
            same_subject_ = false;
        }
        {
            const QSignalBlocker quiet(forms_);
            const bool has_record = target.kind == Kind::Call || target.kind == Kind::Prompt ||
                                    target.kind == Kind::Message || target.kind == Kind::Thought;
            if (!has_record) {
                forms_->setCurrentIndex(0);
            }
            forms_->setTabVisible(1, has_record);
        }
        if (!spans_sessions(target)) {
            read_record(cause, target);
        } else if (cause == Cause::NewQuestion) {
            gather_history(cause);
        } else if (!history_refresh_.isActive()) {
            history_refresh_.start(kHistoryRefreshMillis);
        }
    }

    void read_record(Cause cause, const Focus& target) {
        job_.run(
            cause,
            [target, sessions = state_.workspace.sessions(), catalog = state_.workspace.catalog(),
             audit = state_.auditor.audit(), form = static_cast<Form>(forms_->currentIndex())](const Ticket&) {
                return std::make_shared<Page>(is_about_sessions(target)
                                                  ? sessions_page(*sessions, *catalog, target, audit.get())
                                                  : record_page(*sessions, target, form));
            },
            [this](const std::shared_ptr<const Page>& page) { show_page(page); });
    }

    void gather_history(Cause cause) {
        if (cause == Cause::NewQuestion) {
            auto waiting = std::make_shared<Page>();
            waiting->note("Looking through every session…");
            show_page(waiting);
        }
        if (!state_.workspace.catalog()->snapshot) {
            return;
        }
        history_job_.run(
            cause,
            [target = state_.view().focus, snapshot = state_.workspace.snapshot()](const Ticket& ticket) {
                const auto gather = target.kind == Kind::File ? file_page : secret_page;
                return std::make_shared<Page>(gather(*snapshot, target.key, ticket.progress()));
            },
            [this](const std::shared_ptr<const Page>& page) { show_page(page); });
    }

    void show_page(const std::shared_ptr<const Page>& page) {
        page_->set_page(page, std::exchange(same_subject_, true));
    }

    Job history_job_;
    QTabBar* forms_ = new QTabBar;
    PageView* page_;
    QTimer history_refresh_;
    bool same_subject_ = false;
};

}  // namespace

QWidget* make_detail_pane(State& state) {
    return new DetailPane(state);
}

}  // namespace aftertrace::viewer

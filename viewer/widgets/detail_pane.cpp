#include <QBoxLayout>
#include <QTabBar>

#include "pages/history_pages.h"
#include "pages/record_pages.h"
#include "pages/sessions_page.h"
#include "widgets/controls.h"
#include "widgets/live_pane.h"
#include "widgets/page_view.h"
#include "widgets/panes.h"

namespace aftertrace::viewer {
namespace {

using Kind = Focus::Kind;

/// A history that takes longer than this to gather is not gathered again on every change to the store.
constexpr Millis kQuickHistory = 100;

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
          history_job_(state.workspace.worker(Workspace::Lane::Library)),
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
        const auto if_about_sessions = [this] {
            if (is_about_sessions(state_.place().focus)) {
                invalidate(Cause::NewData);
            }
        };
        connect(&state.auditor, &Auditor::changed, this, if_about_sessions);
        connect(&state.workspace, &Workspace::catalog_changed, this, if_about_sessions);
    }

private:
    bool is_changed_by_move(const ViewState& from) const override { return from.focus != state_.place().focus; }

    void rebuild(Cause cause) override {
        const Focus& target = state_.place().focus;
        if (cause == Cause::NewQuestion) {
            job_.cancel();
            history_job_.cancel();
            same_subject_ = false;
        }
        {
            const QSignalBlocker quiet(forms_);
            const bool has_record =
                target.kind == Kind::Call || target.kind == Kind::Prompt || target.kind == Kind::Message;
            if (!has_record) {
                forms_->setCurrentIndex(0);
            }
            forms_->setTabVisible(1, has_record);
        }
        if (!spans_sessions(target)) {
            read_record(cause, target);
        } else if (cause == Cause::NewQuestion || history_took_ < kQuickHistory) {
            gather_history(cause, target);
        }
    }

    void read_record(Cause cause, const Focus& target) {
        job_.run(
            cause,
            [target, opened = state_.workspace.opened(), catalog = state_.workspace.catalog(),
             audit = state_.auditor.audit(), form = static_cast<Form>(forms_->currentIndex())](const Ticket&) {
                return std::make_shared<Page>(is_about_sessions(target)
                                                  ? sessions_page(*opened, *catalog, target, audit.get())
                                                  : record_page(*opened, target, form));
            },
            [this](const std::shared_ptr<const Page>& page) { show_page(page); });
    }

    void gather_history(Cause cause, const Focus& target) {
        if (cause == Cause::NewQuestion) {
            auto waiting = std::make_shared<Page>();
            waiting->note("Looking through every session…");
            show_page(waiting);
        }
        history_took_ = kQuickHistory;
        history_job_.run(
            cause,
            [target, access = state_.workspace.library_access()](const Ticket& ticket) {
                const library::Library* library = access();
                const auto gather = target.kind == Kind::File ? file_page : secret_page;
                return std::make_shared<Page>(library != nullptr ? gather(*library, target.key, ticket.progress())
                                                                 : Page());
            },
            [this, began = steady_now()](const std::shared_ptr<const Page>& page) {
                history_took_ = steady_now() - began;
                show_page(page);
            });
    }

    void show_page(const std::shared_ptr<const Page>& page) {
        page_->set_page(page, std::exchange(same_subject_, true));
    }

    Job history_job_;
    QTabBar* forms_ = new QTabBar;
    PageView* page_;
    Millis history_took_ = 0;
    bool same_subject_ = false;
};

}  // namespace

QWidget* make_detail_pane(State& state) {
    return new DetailPane(state);
}

}  // namespace aftertrace::viewer

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLabel>
#include <QPushButton>

#include "live/state.h"
#include "models/session_rows.h"
#include "panes/panes.h"
#include "queries/hold_context.h"
#include "report/text/held_call.h"
#include "report/text/units.h"
#include "widgets/controls.h"
#include "widgets/page_view.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

using evidence::Verdict;

/// A click that was meant for what stood here before must not approve a call that has just appeared.
constexpr int kArmingMillis = 600;
constexpr std::size_t kTitleColumns = 80;

std::shared_ptr<Page> page_of(const approvals::HeldCall& held, const Catalog& catalog,
                              const queries::HoldContext& context) {
    auto page = std::make_shared<Page>();
    for (const approvals::HeldReason& reason : held.reasons) {
        page->add(Block::Style::Text, {{line_of(reason.title), Tone::Normal, false, true},
                                       {reason.detail.empty() ? "" : ": " + line_of(reason.detail)},
                                       {"  " + line_of(reason.rule), Tone::Muted}});
    }
    page->recorded(Block::Style::Code, report::held_input_text(held));
    page->field("Why", {line_of(context.reason)});
    const analysis::Summary* summary = catalog.find(held.session);
    const QString title = summary != nullptr ? shortened(title_of(*summary), kTitleColumns) : line_of(held.session);
    page->add(Block::Style::Text, {{"From ", Tone::Muted},
                                   page->link(title, {Focus::Kind::Session, held.session}),
                                   {" in " + line_of(held.cwd), Tone::Muted}});
    QStringList pairs;
    for (const approvals::SecretAndHost& pair : held.pairs) {
        const auto name = context.secret_names.find(pair.fingerprint);
        pairs << line_of(name != context.secret_names.end() ? name->second : "secret " + pair.fingerprint) + " to " +
                     line_of(pair.host);
    }
    if (!pairs.isEmpty()) {
        page->note("“Always allow” covers " + pairs.join(", ") + '.');
    }
    return page;
}

class HoldBanner : public QWidget {
public:
    explicit HoldBanner(State& state)
        : state_(state),
          job_(state.workspace.worker(Workspace::Lane::Quick)),
          context_job_(state.workspace.worker(Workspace::Lane::Queries)) {
        setObjectName("hold_banner");
        setAccessibleName("A call is held");
        setAttribute(Qt::WA_StyledBackground);
        headline_->setFont(text_font(1.1, true));
        call_->fit_text(line_height() * 11);
        QPushButton* show = push_button("Show held call", "&Show");
        QBoxLayout* layout = column_in(this);
        layout->setContentsMargins(4, 2, 4, 10);
        layout->addWidget(bar_of({headline_, show, always_, approve_, deny_}));
        layout->addWidget(bar_of({call_}));
        layout->addWidget(refusal_);
        refusal_->setContentsMargins(8, 0, 8, 0);
        refusal_->setWordWrap(true);
        // Show can do no harm, and Tab goes on from it to the answers.
        setFocusProxy(show);
        setTabOrder(show, always_);
        setTabOrder(always_, approve_);
        setTabOrder(approve_, deny_);
        setTabOrder(deny_, call_);

        connect(show, &QPushButton::clicked, this,
                [this] { state_.navigator.reveal(Focus::call(held_.session, held_.call)); });
        connect(call_, &PageView::followed, &state.navigator, &Navigator::focus);
        connect(call_, &PageView::copied, this, [](const QString& text) { QApplication::clipboard()->setText(text); });
        connect(deny_, &QPushButton::clicked, this, [this] { answer(Verdict::Deny); });
        connect(approve_, &QPushButton::clicked, this, [this] { answer(Verdict::Approve); });
        connect(always_, &QPushButton::clicked, this, [this] { answer(Verdict::ApproveAlways); });
        connect(&state.workspace, &Workspace::held_calls_changed, this, [this] { show_first(); });
        connect(&state.workspace, &Workspace::catalog_changed, this, [this] { read_context(); });
        countdown_.callOnTimeout(this, [this] { count_down(); });
        arming_.setSingleShot(true);
        arming_.callOnTimeout(this, [this] { arm(true); });
        show_first();
    }

private:
    void read_context() {
        const CatalogPtr& catalog = state_.workspace.catalog();
        if (held_.id.empty() || !catalog->snapshot) {
            return;
        }
        context_job_.run(
            Cause::NewData,
            [catalog, snapshot = state_.workspace.snapshot(), held = held_](const Ticket&) {
                return page_of(held, *catalog, queries::context_of(*snapshot, held));
            },
            [this](const std::shared_ptr<const Page>& page) { call_->set_page(page, true); });
    }

    void arm(bool armed) {
        for (QPushButton* button : {deny_, approve_, always_}) {
            button->setEnabled(armed);
        }
    }

    void show_first() {
        const std::vector<approvals::HeldCall>& all = state_.workspace.held_calls();
        if (all.empty() || parentWidget() != nullptr) {
            setVisible(!all.empty());
        }
        if (all.empty()) {
            countdown_.stop();
            held_ = {};
            context_job_.cancel();
            return;
        }
        if (all.front() != held_) {
            held_ = all.front();
            call_->set_page(page_of(held_, *state_.workspace.catalog(), {}), false);
            context_job_.cancel();
            read_context();
            always_->setVisible(!held_.pairs.empty());
            refusal_->hide();
            arm(false);
            arming_.start(kArmingMillis);
            QApplication::alert(window());
        }
        countdown_.start(kSecond);
        count_down();
    }

    void count_down() {
        const Millis left = std::max<Millis>(0, held_.expires_at - now()) / kSecond * kSecond;
        const std::size_t others = state_.workspace.held_calls().size() - 1;
        headline_->setText(line_of(held_.tool) + " is held for your answer. It is denied in " +
                           text_of(report::duration(left)) +
                           (others == 0 ? "." : QString(". %1 more waiting.").arg(others)));
    }

    void answer(Verdict verdict) {
        arm(false);
        job_.run(
            Cause::NewQuestion,
            [locations = state_.workspace.locations(), held = held_, verdict](const Ticket&) {
                return std::make_shared<Status>(approvals::answer(locations, held, verdict));
            },
            [this, verdict](const std::shared_ptr<const Status>& status) {
                if (*status) {
                    Q_EMIT state_.announced(verdict == Verdict::Deny ? "Denied" : "Approved");
                } else {
                    refusal_->setText(line_of(status->error().message));
                    refusal_->show();
                    arming_.start(kArmingMillis);
                }
                state_.workspace.reload();
            });
    }

    State& state_;
    Job job_;
    Job context_job_;
    approvals::HeldCall held_;
    QTimer countdown_;
    QTimer arming_;
    QLabel* headline_ = shrinking(plain_label());
    QLabel* refusal_ = plain_label({}, Tone::Danger);
    PageView* call_ = new PageView("Held call");
    QPushButton* always_ = push_button("Approve always", "Always allow");
    QPushButton* approve_ = push_button("Approve", "Approve once");
    QPushButton* deny_ = push_button("Deny", "&Deny", true);
};

}  // namespace

QWidget* make_hold_banner(State& state) {
    return new HoldBanner(state);
}

}  // namespace aftertrace::viewer

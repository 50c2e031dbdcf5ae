#include <QBoxLayout>
#include <QButtonGroup>
#include <QLabel>
#include <QToolButton>

#include "panes/live_pane.h"
#include "panes/panes.h"
#include "widgets/controls.h"
#include "widgets/story_view.h"

namespace aftertrace::viewer {
namespace {

class StoryPane : public LivePane {
public:
    explicit StoryPane(State& state)
        : LivePane(state), story_(new StoryView(state.workspace.worker(Workspace::Lane::Quick))) {
        QBoxLayout* layout = column_in(this);
        layout->addWidget(make_level_bar());
        layout->addWidget(story_);
        setFocusProxy(story_);
        connect(story_, &StoryView::chosen, &state.navigator, &Navigator::focus);
        connect(story_, &StoryView::copied, this, &StoryPane::copy);
        connect(story_, &StoryView::fold_toggled, this, [this](const std::string& key) {
            folds_.toggle(key);
            invalidate(Cause::NewData);
        });
        connect(&state.navigator, &Navigator::moved, this, [this](const ViewState& from) {
            if (from.sessions != state_.view().sessions || from.range != state_.view().range) {
                starts_afresh_ = true;
            }
            if (from.focus != state_.view().focus) {
                follow_focus();
            }
        });
        connect(&state, &State::ticked, story_->viewport(), qOverload<>(&QWidget::update));
    }

private:
    QWidget* make_level_bar() {
        auto* levels = new QButtonGroup(this);
        QWidgetList controls;
        for (const std::string_view name : kEnumNames<StoryLevel>) {
            QToolButton* button = toggle_button(capitalised(name), capitalised(name));
            levels->addButton(button, static_cast<int>(controls.size()));
            controls << button;
        }
        levels->button(static_cast<int>(state_.preferences.story_level))->setChecked(true);
        connect(levels, &QButtonGroup::idClicked, this, [this](int level) {
            state_.preferences.story_level = static_cast<StoryLevel>(level);
            folds_ = {};
            invalidate(Cause::NewQuestion);
        });
        QLabel* keys = shrinking(plain_label("J K step    N P prompt    E trouble", Tone::Muted));
        keys->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        controls << keys;
        return bar_of(controls, static_cast<int>(controls.size()) - 1);
    }

    void follow_focus() {
        const Focus& target = state_.view().focus;
        const bool is_shown = story_->show_focus(target);
        focus_is_due_ = !is_shown && !target.session.empty() && target.kind != Focus::Kind::Session;
        if (focus_is_due_) {
            invalidate(Cause::NewQuestion);
        }
    }

    void rebuild(Cause cause) override {
        const bool reveals = focus_is_due_ || starts_afresh_;
        const StoryOptions options{state_.preferences.story_level, state_.view().range, folds_,
                                   reveals ? state_.view().focus : Focus()};
        job_.run(
            cause,
            [sessions = state_.workspace.sessions(), options](const Ticket&) {
                return std::make_shared<StoryRows>(sessions, options);
            },
            [this, reveals](const std::shared_ptr<const StoryRows>& rows) { show_rows(rows, reveals); });
    }

    void let_go() override { story_->set_rows(std::make_shared<StoryRows>(), false); }

    void show_rows(const std::shared_ptr<const StoryRows>& rows, bool reveals) {
        if (!rows->revealed_fold().empty()) {
            folds_.open(rows->revealed_fold(), state_.preferences.story_level == StoryLevel::Everything);
        }
        const OpenSessions& sessions = *rows->sessions();
        const bool is_current = sessions.ids == state_.view().sessions;
        if (starts_afresh_) {
            story_->set_rows(std::make_shared<StoryRows>(), false);
        }
        story_->set_rows(rows, shows_live_session());
        if (starts_afresh_) {
            story_->scroll_to_edge(shows_live_session());
        }
        if (reveals) {
            story_->show_focus(state_.view().focus);
            focus_is_due_ = sessions.loading || !is_current;
        }
        starts_afresh_ = starts_afresh_ && (!is_current || sessions.loaded.empty());
        story_->set_placeholder(placeholder("Nothing was said or done."));
    }

    StoryView* story_;
    bool starts_afresh_ = true;
    bool focus_is_due_ = false;  ///< it is folded away, or its session is still loading
};

}  // namespace

QWidget* make_story_pane(State& state) {
    return new StoryPane(state);
}

}  // namespace aftertrace::viewer

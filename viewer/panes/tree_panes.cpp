#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>

#include "models/answer_rows.h"
#include "models/file_rows.h"
#include "models/process_rows.h"
#include "panes/live_pane.h"
#include "panes/panes.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"
#include "widgets/controls.h"
#include "widgets/row_view.h"

namespace aftertrace::viewer {
namespace {

class FilesPane : public LivePane {
public:
    explicit FilesPane(State& state)
        : LivePane(state),
          table_(add_table("Files", FileRows::columns())),
          changed_only_(add_switch("changed_only", "Changed only")),
          noise_(add_switch("show_noise", "Library and locale files")),
          unknown_(shrinking(plain_label({}, Tone::Muted))) {
        unknown_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        QBoxLayout* layout = column_in(this);
        layout->addWidget(bar_of({changed_only_, noise_, unknown_}, 2));
        layout->addWidget(table_);
        noise_->hide();
        setFocusProxy(table_);
    }

private:
    /// What the trees were counted from.
    struct Source {
        std::weak_ptr<const OpenSessions> sessions;
        TimeRange range;
        analysis::Noise noise = analysis::Noise::Fold;
    };

    QCheckBox* add_switch(const QString& name, const QString& text) {
        auto* box = new QCheckBox(text);
        box->setObjectName(name);
        connect(box, &QCheckBox::toggled, this, [this] { invalidate(Cause::NewQuestion); });
        return box;
    }

    void rebuild(Cause cause) override {
        const OpenSessionsPtr& sessions = state_.workspace.sessions();
        const Source source{sessions, state_.view().range,
                            noise_->isChecked() ? analysis::Noise::Keep : analysis::Noise::Fold};
        const bool counted =
            source_.sessions.lock() == sessions && source_.range == source.range && source_.noise == source.noise;
        job_.run(
            cause,
            [sessions, source, trees = counted ? rows_->trees() : nullptr, folds = folds_,
             changed_only = changed_only_->isChecked()](const Ticket&) {
                return std::make_shared<FileRows>(trees ? trees
                                                        : std::make_shared<FileTrees>(queries::file_trees(
                                                              sessions->loaded, source.range.scope(), source.noise)),
                                                  folds, changed_only);
            },
            [this, source](const std::shared_ptr<const FileRows>& rows) {
                source_ = source;
                rows_ = rows;
                show_rows();
            });
    }

    void show_rows() {
        const analysis::FileTree& tree = rows_->trees()->inside;
        table_->set_rows(rows_);
        table_->set_placeholder(
            placeholder(changed_only_->isChecked() ? "No file was changed." : "No file was touched."));
        noise_->setVisible(noise_->isChecked() || tree.folded > 0);
        unknown_->setText(tree.unknown_commands == 0
                              ? QString()
                              : text_of(report::counted(tree.unknown_commands, "command")) + " with unknown effects");
        unknown_->setToolTip(plain_tooltip(text_of(report::unknown_commands_text(tree.unknown_commands))));
    }

    RowView* table_;
    QCheckBox* changed_only_;
    QCheckBox* noise_;
    QLabel* unknown_;
    Source source_;
    std::shared_ptr<const FileRows> rows_;
};

class SecretsPane : public LivePane {
public:
    explicit SecretsPane(State& state) : LivePane(state), table_(add_table("Secrets", secret_columns())) {
        column_in(this)->addWidget(table_);
        connect(&state.secrets, &SecretWatch::changed, this, [this] { invalidate(Cause::NewData); });
        setFocusProxy(table_);
    }

private:
    void rebuild(Cause cause) override {
        job_.run(
            cause,
            [sessions = state_.workspace.sessions(), flows = state_.secrets.flows(), range = state_.view().range,
             folds = folds_](const Ticket&) { return secret_rows(sessions, flows, range, folds); },
            [this](const RowsPtr& rows) {
                table_->set_rows(rows);
                table_->set_placeholder(
                    placeholder(state_.secrets.is_known() ? "No secret was seen." : "Looking for secrets…"));
            });
    }

    RowView* table_;
};

class ProcessesPane : public LivePane {
public:
    explicit ProcessesPane(State& state)
        : LivePane(state),
          processes_(add_table("Processes", process_columns())),
          network_(add_table("Network", network_columns())) {
        network_->fit_rows(kNetworkRows);
        QBoxLayout* layout = column_in(this);
        layout->addWidget(processes_);
        layout->addSpacing(8);
        layout->addWidget(network_);
        layout->addSpacing(4);
        setFocusProxy(processes_);
    }

private:
    static constexpr int kNetworkRows = 5;
    static constexpr std::size_t kCauseColumn = 1;
    using Tables = std::pair<RowsPtr, RowsPtr>;

    void rebuild(Cause cause) override {
        const auto& loaded = state_.workspace.sessions()->loaded;
        const bool has_calls = std::any_of(loaded.begin(), loaded.end(),
                                           [](const auto& analyzed) { return !analyzed->session.calls.empty(); });
        processes_->set_widest(kCauseColumn, has_calls ? process_columns()[kCauseColumn].widest : "");
        job_.run(
            cause,
            [sessions = state_.workspace.sessions(), range = state_.view().range, folds = folds_](const Ticket&) {
                return std::make_shared<Tables>(process_rows(sessions, range, folds), network_rows(sessions, range));
            },
            [this](const std::shared_ptr<const Tables>& tables) {
                processes_->set_rows({tables, tables->first.get()});
                network_->set_rows({tables, tables->second.get()});
                processes_->set_placeholder(
                    placeholder("Processes are recorded when the agent is started with `aftertrace run`."));
                network_->set_placeholder(placeholder("No connections."));
            });
    }

    RowView* processes_;
    RowView* network_;
};

}  // namespace

QWidget* make_files_pane(State& state) {
    return new FilesPane(state);
}

QWidget* make_secrets_pane(State& state) {
    return new SecretsPane(state);
}

QWidget* make_processes_pane(State& state) {
    return new ProcessesPane(state);
}

}  // namespace aftertrace::viewer

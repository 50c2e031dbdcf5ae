#include "app/background_tasks.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

#include "base/text.h"
#include "importer/import.h"
#include "live/example.h"
#include "report/export_file.h"
#include "report/session_report.h"
#include "report/text/units.h"
#include "widgets/controls.h"

namespace aftertrace::viewer {
namespace {

constexpr std::size_t kProgressSteps = 200;

QString outcome_of(const Result<importer::ImportReport>& done) {
    if (!done) {
        return line_of(done.error().message);
    }
    if (done->cancelled) {
        return "The import was cancelled. What it had brought in is kept, and the next one goes on from there.";
    }
    if (done->sessions_found == 0) {
        return "No history was found to import.";
    }
    std::string text = "Imported " + report::counted(done->sessions_changed, "session") + '.';
    if (done->bad_lines > 0) {
        text += " Skipped " + report::counted(done->bad_lines, "bad line") + '.';
    }
    if (!done->problems.empty()) {
        text += " " + report::counted(done->problems.size(), "problem") + ", such as: " + done->problems.front();
    }
    return line_of(text);
}

Status write_report(const OpenSessions& sessions, const std::string& path) {
    if (sessions.loaded.empty() || sessions.loading) {
        return fail("select a session and let it load first");
    }
    const bool as_json = path.ends_with(".json");
    std::vector<std::string> parts;
    for (const analysis::AnalyzedPtr& analyzed : sessions.loaded) {
        ASSIGN_OR_RETURN(parts.emplace_back(),
                         report::session_report(*sessions.snapshot, *analyzed,
                                                as_json ? report::ReportFormat::Json : report::ReportFormat::Markdown));
    }
    const std::string text = as_json && parts.size() > 1 ? "[" + join(parts, ",") + "]\n" : join(parts, "\n");
    return report::save_export(path, text, sessions.snapshot->locations());
}

}  // namespace

BackgroundTasks::BackgroundTasks(State& state, Locations own)
    : state_(state),
      own_(std::move(own)),
      import_job_(state.workspace.worker(Workspace::Lane::Tasks)),
      example_job_(state.workspace.worker(Workspace::Lane::Tasks)),
      report_job_(state.workspace.worker(Workspace::Lane::Queries)),
      label_(plain_label()),
      progress_(new QProgressBar) {
    setObjectName("import_bar");
    setAttribute(Qt::WA_StyledBackground);
    progress_->setAccessibleName("Progress of the import");
    progress_->setTextVisible(false);
    progress_->setRange(0, kProgressSteps);
    QPushButton* cancel = push_button("Cancel import", "Cancel");
    column_in(this)->addWidget(bar_of({label_, progress_, cancel}, 1));
    connect(cancel, &QPushButton::clicked, this, [this] {
        *cancelled_ = true;
        label_->setText("Cancelling…");
    });
    hide();
}

void BackgroundTasks::import_history() {
    if (!isHidden()) {
        return;
    }
    if (state_.workspace.locations().store != own_.store) {
        state_.open(own_);
    }
    label_->setText("Importing history");
    progress_->setValue(0);
    show();
    cancelled_ = std::make_shared<std::atomic<bool>>(false);
    import_job_.start(Cause::NewQuestion, [this, locations = own_, cancelled = cancelled_](const Ticket& ticket) {
        std::size_t shown = 0;
        const auto done = importer::import_history(locations, {}, [&](std::size_t so_far, std::size_t total) {
            const std::size_t step = so_far * kProgressSteps / std::max<std::size_t>(1, total);
            if (std::exchange(shown, step) != step) {
                ticket.deliver([this, step] { progress_->setValue(static_cast<int>(step)); });
            }
            return !*cancelled && !ticket.cancelled();
        });
        ticket.deliver([this, message = outcome_of(done)] { finish(message); });
    });
}

void BackgroundTasks::finish(const QString& message) {
    hide();
    state_.workspace.reload();
    Q_EMIT state_.announced(message);
}

void BackgroundTasks::show_example() {
    Q_EMIT state_.announced("Recording the example…");
    example_job_.run(
        Cause::NewQuestion, [](const Ticket&) { return std::make_shared<Result<std::string>>(record_example()); },
        [this](const std::shared_ptr<const Result<std::string>>& store) {
            if (!*store) {
                Q_EMIT state_.announced(line_of(store->error().message));
                return;
            }
            Locations example = own_;
            example.store = **store;
            state_.open(example);
            Q_EMIT state_.announced("This is the example. Your own are under File > Open My Sessions.");
        });
}

void BackgroundTasks::save_report(const std::string& path) {
    report_job_.run(
        Cause::NewTask,
        [path, sessions = state_.workspace.sessions()](const Ticket&) {
            return std::make_shared<Status>(write_report(*sessions, path));
        },
        [this, path](const std::shared_ptr<const Status>& saved) {
            Q_EMIT state_.announced(*saved ? "Saved " + line_of(path)
                                           : "Not saved: " + line_of(saved->error().message));
        });
}

}  // namespace aftertrace::viewer

// Opens the real window, works it, and prints what it measured as JSON. tests/bench/viewer_bench.py runs it.

#include <fcntl.h>
#include <sys/resource.h>

#include <QApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>
#include <QTest>
#include <chrono>
#include <cstdio>

#include "base/file.h"
#include "base/text.h"
#include "driver.h"
#include "json/write.h"

namespace aftertrace::test {
namespace {

using viewer::Pane;

double millis_on(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

double wall() {
    return millis_on(CLOCK_MONOTONIC);
}

double peak_mb() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

/// Where a thread's time went, in milliseconds. What it spent neither running nor queued for a core, it slept.
struct Spent {
    double wall = 0;
    double running = 0;
    double queued = 0;
    double disk_reads = 0;  ///< blocks, page faults included

    Spent operator-(const Spent& earlier) const {
        return {wall - earlier.wall, running - earlier.running, queued - earlier.queued,
                disk_reads - earlier.disk_reads};
    }
};

/// Of the thread that makes it.
class ThreadMeter {
public:
    Spent read() const {
        rusage usage{};
        getrusage(RUSAGE_THREAD, &usage);
        // Nanoseconds running, nanoseconds queued, and a count. A kernel may be built without this file.
        const std::string text = read_at(schedule_.get(), 0, 80).value_or("0 0 0");
        return {wall(), millis_on(CLOCK_THREAD_CPUTIME_ID), parse_number(split(text, ' ').at(1)).value_or(0) / 1e6,
                static_cast<double>(usage.ru_inblock)};
    }

private:
    Fd schedule_{open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC)};
};

class Probe : public QObject {
public:
    Probe(const std::string& session, double spawned)
        : app_(Locations::from_environment(), session, Driver::Start::AtOnce),
          watched_(app_.table(session == "latest" ? "sessions" : "calls")),
          spawned_(spawned) {
        app_.state.navigator.show_pane(Pane::Calls);
        watched_->viewport()->installEventFilter(this);
        heartbeat_.setTimerType(Qt::PreciseTimer);
        heartbeat_.callOnTimeout([this] { beat(); });
    }

    void open() {
        phase("loading", [&] {
            wait_until([&] { return rows_painted_ > 0; }, "the first rows");
            results_.set("first_rows_ms", first_paint_ - spawned_);
            if (app_.state.workspace.catalog()->loading && watched_ == app_.table("sessions")) {
                choose_while_listing();
            }
            wait_until([&] { return shows_all_calls(); }, "every call");
            results_.set("open_ms", wall() - spawned_);
        });
    }

    void work(const std::string& session) {
        phase("filtering", [&] {
            for (const char* filter : {"outcome:failed", "make check", "path:src/cart", ""}) {
                app_.find<QLineEdit>("filter_calls")->setText(filter);
                app_.settle();
            }
        });
        phase("sorting", [&] {
            for (const int column : {4, 2, 1, 0}) {
                Q_EMIT watched_->horizontalHeader()->sectionClicked(column);
                app_.settle();
            }
        });
        phase("zooming", [&] {
            for (int step = 0; step < 40; ++step) {
                app_.timeline()->zoom(step < 20 ? 2 : 0.5);
                app_.settle();
            }
        });
        watched_->selectRow(watched_->table().rowCount() / 2);
        for (const Pane pane : {Pane::Story, Pane::Changes, Pane::Triage, Pane::Home, Pane::Summary, Pane::Files,
                                Pane::Secrets, Pane::Calls}) {
            phase(fmt::format("showing {}", name_of(pane)).c_str(), [&] { app_.state.navigator.show_pane(pane); });
        }
        phase("searching", [&] { app_.search("ECONNRESET"); });
        phase("coming back from another session", [&] {
            for (const std::string& id : {app_.state.workspace.catalog()->summaries.back().id, session}) {
                app_.state.navigator.show_session(id, Pane::Calls);
                app_.settle();
            }
        });
    }

    /// From the first reply to the last by pages, and back by the scroll bar. Its first two replies are the longest.
    void read_story() {
        viewer::StoryView* story = app_.story();
        QScrollBar* bar = story->verticalScrollBar();
        const auto let_it_draw = [&] {
            wait_until([&] { return app_.state.settled(); }, "the replies");
            story->viewport()->repaint();
        };
        phase("opening the story", [&] { app_.state.navigator.show_pane(Pane::Story); });
        story->scroll_to_edge(false);
        phase("paging through the story", [&] {
            while (bar->value() < bar->maximum()) {
                QTest::keyClick(story, Qt::Key_PageDown);
                let_it_draw();
            }
        });
        phase("dragging the story's scroll bar", [&] {
            constexpr int kJumps = 200;
            for (int jump = kJumps; jump >= 0; --jump) {
                bar->setValue(bar->maximum() / kJumps * jump);
                let_it_draw();
            }
        });
        results_.set("story_rows", story->rows().size());
        phase("selecting the longest replies", [&] {
            const session::Session& session = app_.state.workspace.sessions()->loaded.front()->session;
            for (const session::Index reply : {0U, 1U}) {
                app_.state.navigator.focus({viewer::Focus::Kind::Message, session.id, {}, reply});
                app_.settle();
            }
        });
        phase("showing a long diff", [&] { app_.state.navigator.show_pane(Pane::Changes); });
        results_.set("diff_lines", std::ssize(app_.diff()->listing()));
    }

    /// From the hook's start to the paint that shows its call.
    void follow(const std::string& session) {
        json::Array delays;
        phase("following", [&] {
            for (int count = 0; count < 9; ++count) {
                watched_->scrollToBottom();
                const int before = watched_->table().rowCount();
                const double began = wall();
                Agent{session}.start_bash("true");
                wait_until([&] { return rows_painted_ > before; }, "the new call");
                delays.emplace_back(wall() - began);
                app_.settle();
            }
        });
        results_.set("live_ms", std::move(delays));
    }

    /// The same for a prompt in the story.
    void follow_story(const std::string& session) {
        viewer::StoryView* story = app_.story();
        json::Array delays;
        phase("following the story", [&] {
            app_.state.navigator.show_pane(Pane::Story);
            app_.settle();
            for (int count = 0; count < 9; ++count) {
                story->scroll_to_edge(true);
                const auto prompts_shown = [story] {
                    return story->rows().sessions()->loaded.at(0)->session.prompts.size();
                };
                const std::size_t before = prompts_shown();
                const double began = wall();
                Agent{session}.prompt(fmt::format("Prompt {}", began));
                wait_until([&] { return prompts_shown() > before; }, "the new prompt");
                story->viewport()->repaint();
                delays.emplace_back(wall() - began);
                app_.settle();
            }
        });
        results_.set("story_live_ms", std::move(delays));
    }

    /// The heaviest pane, which holds its old diffs while it works out the new ones.
    void follow_changes(const std::string& session) {
        phase("following the changes", [&] {
            app_.state.navigator.show_pane(Pane::Changes);
            app_.settle();
            const auto shown = app_.state.workspace.sessions()->loaded.at(0)->session.calls.size();
            Agent{session}.start_bash("true");
            wait_until([&] { return app_.state.workspace.sessions()->loaded.at(0)->session.calls.size() > shown; },
                       "the new call");
        });
    }

    void rest(int seconds) {
        wait_until([&] { return !app_.state.auditor.findChild<QTimer*>()->isActive() && app_.state.settled(); },
                   "the verification");
        const double before = millis_on(CLOCK_PROCESS_CPUTIME_ID);
        QEventLoop loop;
        QTimer::singleShot(std::chrono::seconds(seconds), &loop, &QEventLoop::quit);
        loop.exec();
        results_.set("idle_cpu_percent", (millis_on(CLOCK_PROCESS_CPUTIME_ID) - before) / (seconds * 10.0));
    }

    void print() {
        results_.set("peak_mb", peak_mb());
        results_.set("phases", phases_);
        std::puts(json::write(results_).c_str());
    }

private:
    bool eventFilter(QObject* /*viewport*/, QEvent* event) override {
        if (event->type() == QEvent::Paint && watched_->table().rowCount() > 0) {
            first_paint_ = rows_painted_ == 0 ? wall() : first_paint_;
            rows_painted_ = watched_->table().rowCount();
        }
        return false;
    }

    void choose_while_listing() {
        const double began = wall();
        app_.state.navigator.select_sessions({app_.state.workspace.catalog()->summaries.front().id});
        wait_until([&] { return app_.table("calls")->table().rowCount() > 0; }, "the chosen session");
        results_.set("chosen_ms", wall() - began);
    }

    bool shows_all_calls() {
        const viewer::OpenSessions& sessions = *app_.state.workspace.sessions();
        return !sessions.loading && !sessions.loaded.empty() &&
               app_.table("calls")->table().rowCount() >= std::ssize(sessions.loaded.front()->session.calls);
    }

    /// The longest time between two beats is the longest that the window could not answer.
    void beat() {
        const Spent present = spent_.read();
        const Spent since_last = present - std::exchange(last_beat_, present);
        if (since_last.wall > longest_.wall) {
            longest_ = since_last;
        }
    }

    void phase(const char* name, const std::function<void()>& run) {
        const double began = wall();
        beat();
        longest_ = {};
        heartbeat_.start(1);
        run();
        app_.settle();
        heartbeat_.stop();
        phases_.set(name, json::Object{{"took_ms", wall() - began},
                                       {"blocked_ms", longest_.wall},
                                       {"running_ms", longest_.running},
                                       {"queued_ms", longest_.queued},
                                       {"disk_reads", longest_.disk_reads},
                                       {"peak_mb", peak_mb()}});
    }

    Driver app_;
    viewer::RowView* watched_;
    double spawned_;
    double first_paint_ = 0;
    int rows_painted_ = 0;
    QTimer heartbeat_;
    ThreadMeter spent_;
    Spent last_beat_;
    Spent longest_;
    json::Value results_;
    json::Value phases_;
};

}  // namespace
}  // namespace aftertrace::test

int main(int count, char** words) try {
    if (count != 4) {
        std::fputs("usage: viewer_probe SESSION SPAWNED_MONOTONIC_MS IDLE_SECONDS|story (0 only opens it)\n", stderr);
        return 2;
    }
    const QApplication application(count, words);
    aftertrace::viewer::apply_scheme(aftertrace::viewer::Scheme::Light);
    aftertrace::test::Probe probe(words[1], aftertrace::parse_number(words[2]).value_or(0));
    probe.open();
    if (std::string_view(words[3]) == "story") {
        probe.read_story();
    }
    if (const auto seconds = static_cast<int>(aftertrace::parse_integer(words[3]).value_or(0)); seconds > 0) {
        probe.work(words[1]);
        probe.rest(seconds);
        probe.follow(words[1]);
        probe.follow_story(words[1]);
        probe.follow_changes(words[1]);
    }
    probe.print();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "viewer_probe: %s\n", error.what());
    return 2;
}

// Opens the real window, works it, and prints what it measured as JSON. tests/bench/viewer_bench.py runs it.

#include <sys/resource.h>

#include <QApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <chrono>
#include <cstdio>

#include "base/text.h"
#include "driver.h"
#include "json/write.h"
#include "widgets/timeline_view.h"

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
            wait_until([&] { return shows_all_calls(); }, "every call");
            results_.set("open_ms", wall() - spawned_);
        });
    }

    void work() {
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
                static_cast<viewer::TimelineView*>(app_.find("timeline"))->zoom(step < 20 ? 2 : 0.5);
                app_.settle();
            }
        });
        phase("browsing", [&] {
            watched_->selectRow(watched_->table().rowCount() / 2);
            for (const Pane pane : {Pane::Summary, Pane::Files, Pane::Secrets, Pane::Calls}) {
                app_.state.navigator.show_pane(pane);
                app_.settle();
            }
        });
    }

    /// From the hook's start to the paint that shows its call.
    void follow(const std::string& session) {
        json::Array delays;
        phase("following", [&] {
            for (int count = 0; count < 9; ++count) {
                watched_->scrollToBottom();
                const int before = watched_->table().rowCount();
                const double began = wall();
                Agent{session}.event("PreToolUse", json::Object{{"tool_name", "Bash"},
                                                                {"tool_input", json::Object{{"command", "true"}}},
                                                                {"tool_use_id", fmt::format("toolu_{}", began)}});
                wait_until([&] { return rows_painted_ > before; }, "the new call");
                delays.emplace_back(wall() - began);
                app_.settle();
            }
        });
        results_.set("live_ms", std::move(delays));
    }

    void rest(int seconds) {
        wait_until([&] { return !app_.state.auditor.is_due() && app_.state.settled(); }, "the verification");
        const double before = millis_on(CLOCK_PROCESS_CPUTIME_ID);
        QEventLoop loop;
        QTimer::singleShot(std::chrono::seconds(seconds), &loop, &QEventLoop::quit);
        loop.exec();
        results_.set("idle_cpu_percent", (millis_on(CLOCK_PROCESS_CPUTIME_ID) - before) / (seconds * 10.0));
    }

    void print() {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        results_.set("peak_mb", static_cast<double>(usage.ru_maxrss) * 1024 / 1e6);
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

    bool shows_all_calls() {
        const viewer::Opened& opened = *app_.state.workspace.opened();
        return !opened.loading && !opened.reviews.empty() &&
               app_.table("calls")->table().rowCount() >= std::ssize(opened.reviews.front()->session.calls);
    }

    /// The longest time between two beats is the longest that the window could not answer.
    void beat() {
        const double thread = millis_on(CLOCK_THREAD_CPUTIME_ID);
        longest_ = std::max(longest_, wall() - std::exchange(last_beat_, wall()));
        busiest_ = std::max(busiest_, thread - std::exchange(last_thread_, thread));
    }

    void phase(const char* name, const std::function<void()>& run) {
        const double began = wall();
        beat();
        longest_ = busiest_ = 0;
        heartbeat_.start(1);
        run();
        app_.settle();
        heartbeat_.stop();
        phases_.set(name, json::Object{{"took_ms", wall() - began}, {"blocked_ms", longest_}, {"busy_ms", busiest_}});
    }

    Driver app_;
    viewer::RowView* watched_;
    double spawned_;
    double first_paint_ = 0;
    int rows_painted_ = 0;
    QTimer heartbeat_;
    double last_beat_ = 0;
    double last_thread_ = 0;
    double longest_ = 0;
    double busiest_ = 0;
    json::Value results_;
    json::Value phases_;
};

}  // namespace
}  // namespace aftertrace::test

int main(int count, char** words) try {
    if (count != 4) {
        std::fputs("usage: viewer_probe SESSION SPAWNED_MONOTONIC_MS IDLE_SECONDS (0 only opens it)\n", stderr);
        return 2;
    }
    const QApplication application(count, words);
    aftertrace::viewer::apply_scheme(aftertrace::viewer::Scheme::Light);
    aftertrace::test::Probe probe(words[1], aftertrace::parse_number(words[2]).value_or(0));
    probe.open();
    if (const auto seconds = static_cast<int>(aftertrace::parse_integer(words[3]).value_or(0)); seconds > 0) {
        probe.work();
        probe.rest(seconds);
        probe.follow(words[1]);
    }
    probe.print();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "viewer_probe: %s\n", error.what());
    return 2;
}

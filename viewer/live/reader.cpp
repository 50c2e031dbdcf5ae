#include "live/reader.h"

#include <algorithm>
#include <cerrno>

#include "queries/gate.h"

namespace aftertrace::viewer {
namespace {

/// Lets the first update through at once and later ones ever more seldom, since each is more work to show.
class Throttle {
public:
    bool due() {
        const Millis present = steady_now();
        if (present < next_) {
            return false;
        }
        next_ = present + interval_;
        interval_ = std::min(2 * interval_, kMaxInterval);
        return true;
    }

private:
    static constexpr Millis kMaxInterval = 800;
    Millis interval_ = 100;
    Millis next_ = 0;
};

auto worst_open_findings(const analysis::AnalyzedSession& analyzed) {
    decltype(CallMarks::worst_open) by_call;
    for (const analysis::SessionFinding& found : analyzed.findings) {
        if (found.call == session::kNone || found.status != analysis::FindingStatus::Open) {
            continue;
        }
        std::vector<const rules::Finding*>& worst = by_call[found.call];
        if (worst.empty() || found.finding.severity > worst.front()->severity) {
            worst = {&found.finding};
        } else if (found.finding.severity == worst.front()->severity) {
            worst.push_back(&found.finding);
        }
    }
    return by_call;
}

OpenSessions in_order(OpenSessions sessions) {
    std::stable_sort(sessions.loaded.begin(), sessions.loaded.end(),
                     [](const auto& a, const auto& b) { return a->session.started < b->session.started; });
    return sessions;
}

}  // namespace

void Reader::mark_changed(const std::vector<std::string>& ids) {
    const std::lock_guard lock(mutex_);
    changed_.insert(ids.begin(), ids.end());
}

void Reader::mark_all_changed() {
    const std::lock_guard lock(mutex_);
    all_changed_ = true;
}

Result<library::Library>& Reader::library() {
    std::vector<FileStamp> stamps;
    for (const char* name : {"/config.toml", "/prices.toml", "/rules.toml"}) {
        stamps.push_back(stamp_of(locations_.config + name));
    }
    if (!library_ || !*library_ || stamps != config_stamps_) {
        config_stamps_ = stamps;
        library_.emplace(library::Library::open(locations_));
        if (*library_) {
            setup_ = std::make_shared<Setup>(Setup{queries::load_gate(locations_)});
        }
        followed_.clear();
        listed_ = false;
    }
    return *library_;
}

Catalog Reader::catalog_of(std::span<const analysis::Summary> summaries) const {
    const auto copy = std::make_shared<const std::vector<analysis::Summary>>(summaries.begin(), summaries.end());
    return {.summaries = *copy, .read_so_far = copy, .billing = setup_->billing()};
}

Catalog Reader::finished_catalog() {
    const library::Library& source = **library_;
    Catalog catalog{
        .summaries = source.summaries(), .billing = setup_->billing(), .loading = false, .snapshot = source.snapshot()};
    published_generation_ = source.generation();
    if (source.store() != nullptr) {
        std::set<std::string_view> known;
        for (const analysis::Summary& summary : source.summaries()) {
            if (summary.last_activity != 0) {
                known.insert(summary.id);
            }
        }
        for (const std::string& id : source.store()->session_ids().value_or(std::vector<std::string>())) {
            if (!known.contains(id)) {
                catalog.unwritten.push_back(id);
            }
        }
    }
    return catalog;
}

bool Reader::refresh(const Publish<Catalog>& publish) {
    Result<library::Library>& source = library();
    std::unique_lock lock(mutex_);
    const bool all = std::exchange(all_changed_, false) || !listed_;
    const std::vector<std::string> ids(changed_.begin(), changed_.end());
    changed_.clear();
    lock.unlock();

    // What the cache says is shown at once, since catching up with one long session can take seconds.
    if (source && !listed_ && source->refresh_only({}) && !source->summaries().empty()) {
        publish(catalog_of(source->summaries()));
    }
    Throttle throttle;
    std::atomic<bool> unwanted = false;
    const auto on_progress = [&](std::span<const analysis::Summary> so_far) {
        const bool show = !listed_ && !so_far.empty() && throttle.due();
        unwanted = unwanted || (show && !publish(catalog_of(so_far)));
    };
    const auto keep_going = [&] { return !unwanted && !selection_waiting_; };
    const auto refresh = [&] { return all ? source->refresh({on_progress, keep_going}) : source->refresh_only(ids); };
    const Result<bool> changed = source ? refresh() : Failure(source.error());
    if (!changed && changed.error().code == ECANCELED) {
        mark_all_changed();
        return false;
    }
    listed_ = changed.has_value();
    if (!changed) {
        publish({.loading = false, .problem = changed.error().message});
    } else if (all || source->generation() != published_generation_) {
        publish(finished_catalog());
    }

    return true;
}

void Reader::follow(const std::vector<std::string>& ids, const Publish<OpenSessions>& publish) {
    selection_waiting_ = false;
    Result<library::Library>& source = library();
    if (!source) {
        latest_.reset();
        publish({.ids = ids, .problems = {source.error().message}});
        return;
    }
    std::set<std::string> wanted(ids.begin(), ids.end());
    for (const std::string& id : followed_) {
        if (!wanted.contains(id)) {
            source->unfollow(id);
            failed_tests_.erase(id);
        }
    }
    followed_ = std::move(wanted);

    const bool first_load = !latest_ || latest_->ids != ids;
    if (first_load) {
        latest_.reset();
    }
    OpenSessions sessions{.ids = ids, .setup = setup_, .loading = true};
    Throttle throttle;
    bool cancelled = false;
    std::uint64_t records_read = 0;
    const auto on_progress = [&](const analysis::AnalyzedPtr& partial) {
        // When a log is read again from its start, the window must let go of the first reading, or both are held.
        const bool began_again = partial->session.records < std::exchange(records_read, partial->session.records);
        if (first_load && (throttle.due() || began_again)) {
            OpenSessions so_far = sessions;
            so_far.loaded.push_back(partial);
            so_far.snapshot = source->unlisted();
            cancelled = !publish(in_order(std::move(so_far)));
        }
        cancelled = cancelled || selection_waiting_;
        return !cancelled;
    };
    for (const std::string& id : ids) {
        records_read = 0;
        const Result<analysis::AnalyzedPtr> analyzed = source->follow(id, on_progress);
        if (cancelled || (analyzed && &id != &ids.back() && !on_progress(*analyzed))) {
            return;
        }
        if (analyzed) {
            sessions.loaded.push_back(*analyzed);
            sessions.marks[id] = {failed_tests_[id].of(source->snapshot(), **analyzed),
                                  worst_open_findings(**analyzed)};
        } else {
            sessions.problems.push_back(analyzed.error().message);
        }
    }
    sessions.loading = false;
    sessions.snapshot = source->unlisted();
    sessions = in_order(std::move(sessions));
    if (first_load || sessions.loaded != latest_->loaded) {
        // No watch sees a transcript grow, so this may be the catalog's only news of it.
        mark_changed(ids);
    }
    latest_ = sessions;
    publish(std::move(sessions));
}

}  // namespace aftertrace::viewer

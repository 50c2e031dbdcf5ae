#include "live/workspace.h"

#include <tuple>

#include "live/reader.h"
#include "platform/system.h"

namespace aftertrace::viewer {
namespace {

/// Of each kind: selected, recent and new. The system limits watches, and a store has thousands of sessions.
constexpr std::size_t kMaxWatched = 32;

}  // namespace

Workspace::Workspace() : watcher_([this](const Watcher::Changes& changes) { catch_up(changes); }) {
    // Or each worker would keep the room of its largest table.
    platform::release_large_blocks();
}

Workspace::~Workspace() {
    stop_reading();
    // One worker's task may use another worker, so all stop before any is destroyed.
    for (Worker& each : workers_) {
        each.stop();
    }
}

void Workspace::stop_reading() {
    if (reader_) {
        reader_->mark_selection_waiting();
    }
    for (Job* job : {&sessions_job_, &catalog_job_, &held_job_}) {
        job->cancel();
    }
}

void Workspace::open_store(const Locations& locations) {
    stop_reading();
    locations_ = locations;
    reader_ = freed_in_background(std::make_shared<Reader>(locations));
    open_ids_.clear();
    catalog_ = std::make_shared<Catalog>();
    sessions_ = std::make_shared<OpenSessions>();
    watch_likely_sessions();
    set_held_calls({});
    Q_EMIT sessions_changed(Cause::NewQuestion);
    Q_EMIT catalog_changed();
}

void Workspace::catch_up(const Watcher::Changes& changes) {
    reader_->mark_changed(changes.sessions);
    if (changes.anything) {
        reader_->mark_all_changed();
    }
    // No watch sees a transcript grow, so a small selection is read again on every poll.
    if (changes.anything || !changes.sessions.empty() || open_ids_.size() <= kMaxWatched) {
        read_sessions(Cause::NewData);
    }
    read_catalog();
    read_held_calls();
}

void Workspace::reload() {
    reader_->mark_all_changed();
    // The first listing may take long, so the selection goes before it, and is read again when it ends.
    if (catalog_->loading) {
        read_sessions(Cause::NewData);
        read_catalog();
    } else {
        read_catalog();
        read_sessions(Cause::NewData);
    }
    read_held_calls();
}

void Workspace::open_sessions(const std::vector<std::string>& ids) {
    if (ids != open_ids_) {
        open_ids_ = ids;
        reader_->mark_selection_waiting();
        read_sessions(Cause::NewQuestion);
        watch_likely_sessions();
    }
}

std::optional<library::Snapshot> Workspace::snapshot() const {
    // Only the catalog's knows what other sessions have done since.
    const std::optional<library::Snapshot>& store = catalog_->snapshot ? catalog_->snapshot : sessions_->snapshot;
    return store && !sessions_->loading ? store->holding(sessions_->loaded) : store;
}

bool Workspace::idle() const {
    return std::all_of(workers_.begin(), workers_.end(), [](const Worker& each) { return each.idle(); });
}

void Workspace::read_sessions(Cause cause) {
    sessions_job_.start(cause, [this, reader = reader_, ids = open_ids_](const Ticket& ticket) {
        reader->follow(ids, [&](OpenSessions next) {
            ticket.deliver([this, fresh = freed_in_background(std::make_shared<OpenSessions>(std::move(next)))] {
                set_sessions(fresh);
            });
            return !ticket.cancelled();
        });
    });
}

void Workspace::set_sessions(const OpenSessionsPtr& fresh) {
    const auto contents = [](const OpenSessions& each) {
        return std::tie(each.ids, each.loaded, each.problems, each.loading, each.setup);
    };
    if (contents(*fresh) != contents(*sessions_)) {
        const Cause cause = fresh->ids == sessions_->ids ? Cause::NewData : Cause::NewQuestion;
        sessions_ = fresh;
        Q_EMIT sessions_changed(cause);
    }
}

void Workspace::read_catalog() {
    catalog_job_.start(Cause::NewData, [this, reader = reader_](const Ticket& ticket) {
        const bool finished = reader->refresh([&](Catalog next) {
            ticket.deliver([this, fresh = freed_in_background(std::make_shared<Catalog>(std::move(next)))] {
                const bool first_whole = catalog_->loading && !fresh->loading;
                catalog_ = fresh;
                watch_likely_sessions();
                if (first_whole) {
                    // Only now can a fork's inherited calls be told.
                    read_sessions(Cause::NewData);
                }
                Q_EMIT catalog_changed();
            });
            return !ticket.cancelled();
        });
        if (!finished) {
            ticket.deliver([this] { read_catalog(); });
        }
    });
}

void Workspace::read_held_calls() {
    held_job_.start(Cause::NewData, [this, locations = locations_](const Ticket& ticket) {
        ticket.deliver([this, held = approvals::held_calls(locations).value_or(std::vector<approvals::HeldCall>())] {
            set_held_calls(held);
        });
    });
}

void Workspace::set_held_calls(const std::vector<approvals::HeldCall>& held) {
    if (held != held_) {
        held_ = held;
        Q_EMIT held_calls_changed();
    }
}

void Workspace::watch_likely_sessions() {
    std::set<std::string> ids;
    const auto add_first = [&](const std::vector<std::string>& some) {
        std::copy_n(some.begin(), std::min(some.size(), kMaxWatched), std::inserter(ids, ids.end()));
    };
    add_first(open_ids_);
    add_first(catalog_->unwritten);
    for (std::size_t at = 0; !catalog_->loading && at < std::min(catalog_->summaries.size(), kMaxWatched); ++at) {
        ids.insert(catalog_->summaries[at].id);
    }
    watcher_.watch(locations_, std::move(ids));
}

}  // namespace aftertrace::viewer

#include "live/workspace.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "live/reader.h"
#include "live/watcher.h"

namespace aftertrace::viewer {
namespace {

/// Of each kind: selected, recent and new. The system limits watches, and a store has thousands of sessions.
constexpr std::size_t kMostWatched = 32;

}  // namespace

Workspace::Workspace() {
#ifdef __GLIBC__
    // Left alone, glibc raises this limit as it goes, and each worker then keeps the room of its largest table for
    // good.
    constexpr int kLargestKeptBlock = 1 << 20;
    mallopt(M_MMAP_THRESHOLD, kLargestKeptBlock);
#endif
}

Workspace::~Workspace() {
    if (reader_) {
        reader_->mark_selection_waiting();
    }
}

void Workspace::open_store(const Locations& locations) {
    if (reader_) {
        reader_->mark_selection_waiting();
    }
    for (Job* job : {&sessions_job_, &catalog_job_, &held_job_}) {
        job->cancel();
    }
    locations_ = locations;
    reader_ = worker(Lane::Library).freed_here(std::make_shared<Reader>(locations));
    open_ids_.clear();
    catalog_ = std::make_shared<Catalog>();
    opened_ = std::make_shared<Opened>();
    watcher_ = std::make_unique<Watcher>(locations, [this](const Watcher::Changes& changes) {
        reader_->mark_changed(changes.sessions);
        if (changes.anything) {
            reader_->mark_all_changed();
        }
        if (changes.anything || !changes.sessions.empty() || open_ids_.size() <= kMostWatched) {
            read_sessions(Cause::NewData);
        }
        read_catalog();
        read_held_calls();
    });
    Q_EMIT opened_changed(Cause::NewQuestion);
    Q_EMIT catalog_changed();
}

void Workspace::reload() {
    reader_->mark_all_changed();
    read_catalog();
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

bool Workspace::idle() const {
    return std::all_of(workers_.begin(), workers_.end(), [](const Worker& each) { return each.idle(); });
}

Workspace::LibraryAccess Workspace::library_access() const {
    return [reader = reader_]() -> const library::Library* {
        const Result<library::Library>& library = reader->library();
        return library ? &*library : nullptr;
    };
}

void Workspace::read_sessions(Cause cause) {
    if (cause == Cause::NewQuestion) {
        // The answer to a question that was cancelled on its way here may be asked for again.
        worker(Lane::Library).post([reader = reader_] { reader->forget_published(); });
    }
    sessions_job_.start(cause, [this, reader = reader_, ids = open_ids_](const Ticket& ticket) {
        reader->follow(ids, [&](Opened next) {
            ticket.deliver([this, fresh = worker(Lane::Library).freed_here(std::make_shared<Opened>(std::move(next)))] {
                const bool same_sessions = fresh->ids == opened_->ids;
                opened_ = fresh;
                Q_EMIT opened_changed(same_sessions ? Cause::NewData : Cause::NewQuestion);
            });
            return !ticket.cancelled();
        });
    });
}

void Workspace::read_catalog() {
    catalog_job_.start(Cause::NewData, [this, reader = reader_](const Ticket& ticket) {
        const bool finished = reader->refresh([&](Catalog next) {
            ticket.deliver([this, fresh = worker(Lane::Quick).freed_here(std::make_shared<Catalog>(std::move(next)))] {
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
        ticket.deliver([this, held = evidence::held_calls(locations).value_or(std::vector<evidence::HeldCall>())] {
            if (held != held_) {
                held_ = held;
                Q_EMIT held_calls_changed();
            }
        });
    });
}

void Workspace::watch_likely_sessions() {
    std::set<std::string> ids;
    const auto add_first = [&](const std::vector<std::string>& some) {
        std::copy_n(some.begin(), std::min(some.size(), kMostWatched), std::inserter(ids, ids.end()));
    };
    add_first(open_ids_);
    add_first(catalog_->unwritten);
    for (std::size_t at = 0; !catalog_->loading && at < std::min(catalog_->summaries.size(), kMostWatched); ++at) {
        ids.insert(catalog_->summaries[at].id);
    }
    watcher_->watch(std::move(ids));
}

}  // namespace aftertrace::viewer

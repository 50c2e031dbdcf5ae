#pragma once

#include <QObject>

#include "approvals/approvals.h"
#include "live/snapshots.h"
#include "live/watcher.h"
#include "live/worker.h"

namespace aftertrace::library {
class Library;
}

namespace aftertrace::viewer {

class Reader;

/// One store, followed live. The GUI thread sees only snapshots of it, and never waits for the disk.
class Workspace : public QObject {
    Q_OBJECT
public:
    /// Each is a thread, so that slow work of one kind never delays another kind.
    enum class Lane : std::uint8_t { Library, Quick, Panes, BackgroundTasks };

    Workspace();
    ~Workspace() override;

    void open_store(const Locations& locations);
    void open_sessions(const std::vector<std::string>& ids);
    /// Looks at the whole store again now.
    void reload();

    const Locations& locations() const { return locations_; }
    const CatalogPtr& catalog() const { return catalog_; }
    const OpenedPtr& opened() const { return opened_; }
    const std::vector<approvals::HeldCall>& held_calls() const { return held_; }

    Worker& worker(Lane lane) { return workers_[static_cast<std::size_t>(lane)]; }
    bool idle() const;

    /// Gives the library, or null if it cannot be opened. Call it only from a job on Lane::Library.
    using LibraryAccess = std::function<const library::Library*()>;
    LibraryAccess library_access() const;

Q_SIGNALS:
    void catalog_changed();
    void opened_changed(aftertrace::viewer::Cause cause);
    void held_calls_changed();

private:
    void stop_reading();
    void catch_up(const Watcher::Changes& changes);
    void read_sessions(Cause cause);
    void read_catalog();
    void read_held_calls();
    void set_held_calls(const std::vector<approvals::HeldCall>& held);
    void watch_likely_sessions();

    std::array<Worker, 4> workers_;
    Job sessions_job_{worker(Lane::Library)};
    Job catalog_job_{worker(Lane::Library)};
    Job held_job_{worker(Lane::Quick)};
    Locations locations_;
    std::shared_ptr<Reader> reader_;
    Watcher watcher_;
    std::vector<std::string> open_ids_;
    CatalogPtr catalog_ = std::make_shared<Catalog>();
    OpenedPtr opened_ = std::make_shared<OpenSessions>();
    std::vector<approvals::HeldCall> held_;
};

}  // namespace aftertrace::viewer

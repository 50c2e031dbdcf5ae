#pragma once

#include <QObject>
#include <array>

#include "approvals/approvals.h"
#include "live/snapshots.h"
#include "live/watcher.h"
#include "live/worker.h"

namespace aftertrace::viewer {

class Reader;

/// One store, followed live. The GUI thread sees only snapshots of it, and never waits for the disk.
class Workspace : public QObject {
    Q_OBJECT
public:
    /// Each is a thread, so that slow work of one kind never delays another kind.
    enum class Lane : std::uint8_t {
        Library,  ///< follows the store, and does nothing else
        Quick,    ///< small jobs that a person is waiting for
        Panes,    ///< tables of the selected sessions
        Queries,  ///< questions to a snapshot, which may read every log
        Tasks,    ///< importing, verifying, saving
    };
    static constexpr std::size_t kLanes = static_cast<std::size_t>(Lane::Tasks) + 1;

    Workspace();
    ~Workspace() override;

    void open_store(const Locations& locations);
    void open_sessions(const std::vector<std::string>& ids);
    /// Looks at the whole store again now.
    void reload();

    const Locations& locations() const { return locations_; }
    const CatalogPtr& catalog() const { return catalog_; }
    const OpenSessionsPtr& sessions() const { return sessions_; }
    /// For a query, which then loads no second copy of a selected session. Nothing until the store or they are read.
    std::optional<library::Snapshot> snapshot() const;
    const std::vector<approvals::HeldCall>& held_calls() const { return held_; }

    Worker& worker(Lane lane) { return workers_[static_cast<std::size_t>(lane)]; }
    bool idle() const;

Q_SIGNALS:
    void catalog_changed();
    void sessions_changed(aftertrace::viewer::Cause cause);
    void held_calls_changed();

private:
    void stop_reading();
    void catch_up(const Watcher::Changes& changes);
    void read_sessions(Cause cause);
    void set_sessions(const OpenSessionsPtr& fresh);
    void read_catalog();
    void read_held_calls();
    void set_held_calls(const std::vector<approvals::HeldCall>& held);
    void watch_likely_sessions();

    std::array<Worker, kLanes> workers_;
    Job sessions_job_{worker(Lane::Library)};
    Job catalog_job_{worker(Lane::Library)};
    Job held_job_{worker(Lane::Quick)};
    Locations locations_;
    std::shared_ptr<Reader> reader_;
    Watcher watcher_;
    std::vector<std::string> open_ids_;
    CatalogPtr catalog_ = std::make_shared<Catalog>();
    OpenSessionsPtr sessions_ = std::make_shared<OpenSessions>();
    std::vector<approvals::HeldCall> held_;
};

}  // namespace aftertrace::viewer

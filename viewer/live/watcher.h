#pragma once

#include <QThread>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "base/environment.h"

namespace aftertrace::viewer {

/// Says when the store may have changed. It has a thread of its own, because even a stat can wait on a busy disk.
class Watcher {
public:
    struct Changes {
        std::vector<std::string> sessions;
        bool anything = false;  ///< sessions may have come or gone
    };
    using OnChanges = std::function<void(const Changes&)>;

    /// `on_changes` runs on the calling thread, and also every few seconds when nothing was noticed.
    explicit Watcher(OnChanges on_changes);
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher();

    /// The store, and those of its sessions whose appends must be noticed at once.
    void watch(const Locations& locations, std::set<std::string> ids);

private:
    class WatchThread;

    OnChanges on_changes_;
    QObject receiver_;
    QThread thread_;
    WatchThread* watch_thread_;  ///< lives on the thread, and ends with it
};

}  // namespace aftertrace::viewer

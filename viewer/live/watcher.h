#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/environment.h"

namespace aftertrace::viewer {

/// Says when the store may have changed. A folder's watch misses appends and a rename drops a file's, so it watches
/// both, renews them after each signal, and polls slowly for what no watch can see.
class Watcher {
public:
    struct Changes {
        std::vector<std::string> sessions;
        bool anything = false;  ///< sessions may have come or gone
    };

    Watcher(const Locations& locations, std::function<void(const Changes&)> on_changes);

    /// The sessions whose appends must be noticed at once.
    void watch(std::set<std::string> ids);

private:
    void notice(const QString& path);
    void poll();
    void renew();
    void flush();

    QString sessions_folder_;
    QStringList folders_;
    std::function<void(const Changes&)> on_changes_;
    std::set<std::string> ids_;
    std::map<QString, std::string> session_of_path_;
    std::set<std::string> changed_;
    bool anything_ = false;
    int polls_ = 0;
    QFileSystemWatcher files_;
    QTimer settle_;
    QTimer poll_;
};

}  // namespace aftertrace::viewer

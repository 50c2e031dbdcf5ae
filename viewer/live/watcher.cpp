#include "live/watcher.h"

#include <QFile>
#include <QSet>

#include "evidence/approvals.h"
#include "store/store.h"

namespace aftertrace::viewer {
namespace {

constexpr int kSettleMillis = 10;
constexpr int kPollMillis = 2000;
constexpr int kPollsBetweenSweeps = 30;

}  // namespace

Watcher::Watcher(const Locations& locations, std::function<void(const Changes&)> on_changes)
    : sessions_folder_(QString::fromStdString(locations.store + "/" + store::kSessionsFolder)),
      folders_{QString::fromStdString(locations.store), sessions_folder_,
               QString::fromStdString(evidence::held_folder(locations))},
      on_changes_(std::move(on_changes)) {
    const auto on_signal = [this](const QString& path) { notice(path); };
    QObject::connect(&files_, &QFileSystemWatcher::fileChanged, on_signal);
    QObject::connect(&files_, &QFileSystemWatcher::directoryChanged, on_signal);
    settle_.setSingleShot(true);
    settle_.callOnTimeout([this] { flush(); });
    poll_.callOnTimeout([this] { poll(); });
    poll_.start(kPollMillis);
    renew();
}

void Watcher::watch(std::set<std::string> ids) {
    if (ids != ids_) {
        ids_ = std::move(ids);
        renew();
    }
}

void Watcher::notice(const QString& path) {
    if (const auto session = session_of_path_.find(path); session != session_of_path_.end()) {
        changed_.insert(session->second);
    }
    anything_ = anything_ || path == sessions_folder_;
    if (!settle_.isActive()) {
        settle_.start(kSettleMillis);
    }
}

void Watcher::poll() {
    anything_ = anything_ || ++polls_ % kPollsBetweenSweeps == 0;
    flush();
}

void Watcher::renew() {
    session_of_path_.clear();
    QStringList wanted = folders_;
    for (const std::string& id : ids_) {
        const QString folder = sessions_folder_ + '/' + QString::fromStdString(id);
        for (const QString& path : {folder, QString(folder + '/' + store::kLogFile)}) {
            session_of_path_[path] = id;
            wanted << path;
        }
    }
    const QStringList paths = files_.files() + files_.directories();
    QSet<QString> watched(paths.begin(), paths.end());
    for (const QString& path : wanted) {
        // Whatever happened before the watch began went unseen, so a new watch counts as a signal.
        if (!watched.remove(path) && QFile::exists(path) && files_.addPath(path)) {
            notice(path);
        }
    }
    if (!watched.isEmpty()) {
        files_.removePaths(watched.values());
    }
}

void Watcher::flush() {
    renew();
    settle_.stop();
    const Changes changes{{changed_.begin(), changed_.end()}, std::exchange(anything_, false)};
    changed_.clear();
    on_changes_(changes);
}

}  // namespace aftertrace::viewer

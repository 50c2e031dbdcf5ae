#include "live/watcher.h"

#include <QFile>
#include <QFileSystemWatcher>
#include <QSet>
#include <QTimer>
#include <map>

#include "approvals/approvals.h"
#include "store/store.h"

namespace aftertrace::viewer {
namespace {

constexpr int kSettleMillis = 10;
constexpr int kPollMillis = 2000;
constexpr int kPollsBetweenSweeps = 30;

}  // namespace

/// A folder's watch misses appends and a rename drops a file's, so it watches both, renews them after each signal,
/// and polls slowly for what no watch can see.
class Watcher::WatchThread : public QObject {
public:
    explicit WatchThread(OnChanges on_changes) : on_changes_(std::move(on_changes)) {
        connect(&files_, &QFileSystemWatcher::fileChanged, this, &WatchThread::notice);
        connect(&files_, &QFileSystemWatcher::directoryChanged, this, &WatchThread::notice);
        settle_.setSingleShot(true);
        settle_.callOnTimeout(this, &WatchThread::flush);
        poll_.callOnTimeout(this, &WatchThread::poll);
    }

    void watch(const Locations& locations, const std::set<std::string>& ids) {
        sessions_folder_ = QString::fromStdString(locations.store + "/" + store::kSessionsFolder);
        wanted_ = {{QString::fromStdString(locations.store), {}},
                   {QString::fromStdString(approvals::held_folder(locations)), {}},
                   {sessions_folder_, {}}};
        for (const std::string& id : ids) {
            const QString folder = sessions_folder_ + '/' + QString::fromStdString(id);
            wanted_[folder] = wanted_[folder + '/' + store::kLogFile] = id;
        }
        renew();
        if (!poll_.isActive()) {
            poll_.start(kPollMillis);
        }
    }

private:
    void notice(const QString& path) {
        if (const auto entry = wanted_.find(path); entry != wanted_.end() && !entry->second.empty()) {
            changed_.insert(entry->second);
        }
        anything_ = anything_ || path == sessions_folder_;
        if (!settle_.isActive()) {
            settle_.start(kSettleMillis);
        }
    }

    void poll() {
        anything_ = ++polls_ % kPollsBetweenSweeps == 0 || anything_;
        flush();
    }

    void renew() {
        const QStringList paths = files_.files() + files_.directories();
        QSet<QString> watched(paths.begin(), paths.end());
        for (const auto& [path, session] : wanted_) {
            // Whatever happened before the watch began went unseen, so a new watch counts as a signal.
            if (!watched.remove(path) && QFile::exists(path) && files_.addPath(path)) {
                notice(path);
            }
        }
        if (!watched.isEmpty()) {
            files_.removePaths(watched.values());
        }
    }

    void flush() {
        renew();
        settle_.stop();
        on_changes_({{changed_.begin(), changed_.end()}, std::exchange(anything_, false)});
        changed_.clear();
    }

    OnChanges on_changes_;
    QString sessions_folder_;
    std::map<QString, std::string> wanted_;  ///< each path to watch, and its session if it has one
    std::set<std::string> changed_;
    bool anything_ = false;
    int polls_ = 0;
    QFileSystemWatcher files_{this};
    QTimer settle_{this};
    QTimer poll_{this};
};

Watcher::Watcher(OnChanges on_changes)
    : on_changes_(std::move(on_changes)), watch_thread_(new WatchThread([this](const Changes& changes) {
          QMetaObject::invokeMethod(&receiver_, [this, changes] { on_changes_(changes); });
      })) {
    watch_thread_->moveToThread(&thread_);
    QObject::connect(&thread_, &QThread::finished, watch_thread_, &QObject::deleteLater);
    thread_.start();
}

Watcher::~Watcher() {
    thread_.quit();
    thread_.wait();
}

void Watcher::watch(const Locations& locations, std::set<std::string> ids) {
    QMetaObject::invokeMethod(watch_thread_,
                              [this, locations, ids = std::move(ids)] { watch_thread_->watch(locations, ids); });
}

}  // namespace aftertrace::viewer

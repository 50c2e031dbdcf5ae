#include "queries/runs.h"

#include <fcntl.h>
#include <sys/file.h>

#include <map>

#include "session/process_event.h"

namespace aftertrace::queries {
namespace {

/// Only a run's own session has the file.
FileStamp lock_stamp(const store::Store& store, const std::string& id) {
    const auto folder = store.session_folder(id, IfMissing::Fail);
    return folder ? folder->stamp(session::kLiveLockFile) : FileStamp{};
}

}  // namespace

bool is_run(const store::Store& store, const std::string& id) {
    return lock_stamp(store, id).exists();
}

bool is_live_run(const store::Store& store, const std::string& id) {
    const auto lock = store.session_folder(id, IfMissing::Fail).and_then([](const Directory& folder) {
        return folder.open_file(session::kLiveLockFile, O_RDONLY);
    });
    return lock && flock(lock->get(), LOCK_SH | LOCK_NB) != 0;
}

std::vector<std::string> unseen_runs(const store::Store& store, std::set<std::string>& seen) {
    std::multimap<std::int64_t, std::string, std::greater<>> by_start;
    for (const std::string& id : store.session_ids().value_or(std::vector<std::string>())) {
        if (seen.contains(id) || !store.log_stamp(id).exists()) {
            continue;
        }
        seen.insert(id);
        if (const FileStamp lock = lock_stamp(store, id); lock.exists()) {
            by_start.emplace(lock.changed_ns, id);
        }
    }
    std::vector<std::string> runs;
    for (const auto& entry : by_start) {
        runs.push_back(entry.second);
    }
    return runs;
}

}  // namespace aftertrace::queries

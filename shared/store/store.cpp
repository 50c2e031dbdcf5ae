#include "store/store.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/text.h"
#include "platform/system.h"
#include "store/fingerprint_key.h"

namespace aftertrace::store {
namespace {

constexpr std::size_t kMaxSessionIdLength = 128;

}  // namespace

bool is_plain_session_id(std::string_view id) {
    const auto plain = [](char letter) { return is_alnum(letter) || letter == '-' || letter == '_' || letter == '.'; };
    return !id.empty() && id.size() <= kMaxSessionIdLength && id[0] != '.' && id[0] != '-' &&
           std::all_of(id.begin(), id.end(), plain);
}

Result<Store> Store::open(const std::string& path, IfMissing if_missing) {
    if (path.empty()) {
        return fail("cannot tell where the store is: set HOME or AFTERTRACE_DIR");
    }
    ASSIGN_OR_RETURN(Directory root, Directory::open(path, if_missing));
    return Store(std::move(root));
}

Result<crypto::Key> Store::fingerprint_key(IfMissing if_missing) const {
    return read_fingerprint_key(root_, if_missing);
}

Status Store::require_ownership() const {
    struct stat status {};
    if (fstat(root_.descriptor(), &status) == 0 && status.st_uid != geteuid()) {
        return fail("{} belongs to user {}; run this as that user", root_.path(), status.st_uid);
    }
    return {};
}

Result<std::vector<std::string>> Store::session_ids() const {
    const auto sessions = root_.child(kSessionsFolder, IfMissing::Fail);
    if (!sessions && sessions.error().code == ENOENT) {
        return {};
    }
    RETURN_IF_ERROR(sessions);
    ASSIGN_OR_RETURN(auto ids, sessions->list());
    std::erase_if(ids, [](const std::string& id) { return !is_plain_session_id(id); });
    return ids;
}

Result<Directory> Store::session_folder(const std::string& id, IfMissing if_missing) const {
    if (!is_plain_session_id(id)) {
        return fail("not a session id");
    }
    ASSIGN_OR_RETURN(const Directory sessions, root_.child(kSessionsFolder, if_missing));
    return sessions.child(id, if_missing);
}

Result<Fd> Store::open_log(const std::string& id) const {
    ASSIGN_OR_RETURN(const Directory folder, session_folder(id, IfMissing::Fail));
    return folder.open_file(kLogFile, O_RDONLY);
}

FileStamp Store::log_stamp(const std::string& id) const {
    return root_.stamp(fmt::format("{}/{}/{}", kSessionsFolder, id, kLogFile));
}

void Store::sync(const std::string& id) const {
    const auto folder = session_folder(id, IfMissing::Fail);
    if (const auto log = open_log(id); log && folder) {
        fsync(log->get());
        fsync(folder->descriptor());
    }
}

void Store::sync_everything() const {
    platform::sync_file_system(root_.descriptor());
}

}  // namespace aftertrace::store

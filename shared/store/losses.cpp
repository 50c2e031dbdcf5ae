#include "store/losses.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/environment.h"
#include "base/text.h"
#include "redact/redactor.h"
#include "store/writer.h"

namespace aftertrace::store {
namespace {

constexpr const char* kNoteFile = "lost";

/// Starts the name of each of a store's notes. A file of just this name says that there may be some, which spares
/// readers the listing of the temporary folder.
std::string temporary_prefix(const std::string& store_path) {
    const crypto::Digest digest = crypto::hash({store_path});
    return "aftertrace-lost-" + to_hex(std::span(digest).first(12));
}

std::string temporary_name(const std::string& store_path, const std::string& session) {
    return temporary_prefix(store_path) + "-" + session;
}

std::string flag_path(const std::string& store_path) {
    return temporary_folder() + "/" + temporary_prefix(store_path);
}

std::vector<std::string> list_temporary_notes(const std::string& store_path) {
    std::vector<std::string> sessions;
    const std::string start = temporary_name(store_path, "");
    for (const DirectoryEntry& entry : entries_of(temporary_folder())) {
        const std::string session = entry.name.starts_with(start) ? entry.name.substr(start.size()) : "";
        if (is_plain_session_id(session) && noted_losses(store_path, session).events > 0) {
            sessions.push_back(session);
        }
    }
    return sessions;
}

/// Without the store, nobody has checked the id, and anyone can list the temporary folder.
bool could_hold_secret(const std::string& session) {
    redact::Redactor redactor(crypto::random_bytes<sizeof(crypto::Key)>(), nullptr, config::Node{});
    return redactor.redact_text(session) != session;
}

std::array<std::string, 2> note_paths(const std::string& store_path, const std::string& session) {
    return {store_path + "/" + kSessionsFolder + "/" + session + "/" + kNoteFile,
            temporary_folder() + "/" + temporary_name(store_path, session)};
}

/// Anyone can make files in the temporary folder.
bool is_our_file(const struct stat& status) {
    return S_ISREG(status.st_mode) && status.st_uid == geteuid() && status.st_nlink == 1;
}

Status count_one_more(const Result<Directory>& folder, const std::string& name) {
    RETURN_IF_ERROR(folder);
    ASSIGN_OR_RETURN(const Fd note, folder->open_file(name, O_WRONLY | O_CREAT));
    ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(note.get(), 100));
    struct stat status {};
    if (fstat(note.get(), &status) != 0 || !is_our_file(status) || ftruncate(note.get(), status.st_size + 1) != 0) {
        return fail_errno("write", name);
    }
    return {};
}

}  // namespace

void note_loss(const std::string& store_path, const std::string& session) {
    const std::string id = could_hold_secret(session) ? "unknown" : session;
    const auto in_store = Store::open(store_path, IfMissing::Fail).and_then([&](const Store& store) {
        return count_one_more(store.session_folder(id, IfMissing::Create), kNoteFile);
    });
    if (!in_store) {
        // If this fails too, there is nowhere left to say so.
        const auto temporary = Directory::open(temporary_folder(), IfMissing::Fail);
        (void)count_one_more(temporary, temporary_name(store_path, id));
        (void)count_one_more(temporary, temporary_prefix(store_path));
    }
}

std::vector<std::string> sessions_with_losses(const std::string& store_path) {
    return stamp_of(flag_path(store_path)).exists() ? list_temporary_notes(store_path) : std::vector<std::string>();
}

std::vector<std::string> record_losses(Writer& writer) {
    const std::string& store_path = writer.store().root().path();
    // First, so that a note which comes meanwhile raises the flag again.
    if (unlink(flag_path(store_path).c_str()) != 0) {
        return {};
    }
    std::vector<std::string> recorded;
    for (const std::string& session : list_temporary_notes(store_path)) {
        if (writer.append(session, std::span<const record::Entry>())) {
            recorded.push_back(session);
        } else {
            (void)count_one_more(Directory::open(temporary_folder(), IfMissing::Fail), temporary_prefix(store_path));
        }
    }
    return recorded;
}

Losses noted_losses(const std::string& store_path, const std::string& session) {
    Losses losses;
    for (const std::string& path : note_paths(store_path, session)) {
        struct stat status {};
        if (lstat(path.c_str(), &status) == 0 && is_our_file(status)) {
            losses.events += static_cast<std::uint64_t>(std::max<off_t>(status.st_size, 1));
            losses.last = std::max(losses.last, status.st_mtim.tv_sec * kSecond + status.st_mtim.tv_nsec / 1'000'000);
        }
    }
    return losses;
}

void clear_losses(const std::string& store_path, const std::string& session) {
    for (const std::string& path : note_paths(store_path, session)) {
        unlink(path.c_str());
    }
}

}  // namespace aftertrace::store

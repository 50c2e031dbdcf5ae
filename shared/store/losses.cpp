#include "store/losses.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/environment.h"
#include "base/text.h"
#include "store/store.h"

namespace aftertrace::store {
namespace {

constexpr const char* kNoteFile = "lost";

std::string temporary_name(const std::string& store_path, const std::string& session) {
    const crypto::Digest digest = crypto::hash({store_path, "/", session});
    return "aftertrace-lost-" + to_hex(std::span(digest).first(12));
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
    const auto in_store = Store::open(store_path, IfMissing::Fail).and_then([&](const Store& store) {
        return count_one_more(store.session_folder(session, IfMissing::Create), kNoteFile);
    });
    if (!in_store) {
        // If this fails too, there is nowhere left to say so.
        (void)count_one_more(Directory::open(temporary_folder(), IfMissing::Fail), temporary_name(store_path, session));
    }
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

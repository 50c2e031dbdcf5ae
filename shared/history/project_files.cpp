#include "history/project_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/directory.h"
#include "base/path.h"
#include "base/text.h"
#include "crypto/hash.h"
#include "history/file_status.h"
#include "history/settings.h"
#include "platform/open_flags.h"

namespace aftertrace::history {
namespace {

constexpr std::uint64_t kMaxUndoneBytes = 512 * kMegabyte;
constexpr std::uint32_t kPermissionBits = 07777;

Result<Fd> open_parent(const std::string& path, IfMissing if_missing) {
    constexpr int kFlags = platform::kOpenToPassThrough | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    Fd folder(open("/", kFlags));
    std::string reached;
    for (const std::string_view part : split(parent_of(path), '/')) {
        if (part.empty()) {
            continue;
        }
        const std::string name(part);
        reached += "/" + name;
        if (S_ISLNK(status_at(folder.get(), name.c_str()).mode)) {
            return Failure(Error{fmt::format("{} is now a symlink", reached), ELOOP});
        }
        if (if_missing == IfMissing::Create) {
            mkdirat(folder.get(), name.c_str(), 0777);
        }
        Fd next(openat(folder.get(), name.c_str(), kFlags));
        if (!next) {
            return fail_errno("open", reached);
        }
        folder = std::move(next);
    }
    return folder;
}

Result<FileState> state_at(int folder, const std::string& name) {
    const FileStatus status = status_at(folder, name.c_str());
    if (status.failed) {
        return fail_errno("look at", name);
    }
    if (status.mode == 0 && status.inode != 0) {
        return fail("it is now a device, socket or pipe");
    }
    FileState state{.mode = S_ISLNK(status.mode) ? kLinkMode : status.mode};
    if (status.mode != 0 && !S_ISDIR(status.mode)) {
        ASSIGN_OR_RETURN(state.bytes, content_at(folder, name, status.mode, kMaxUndoneBytes));
    }
    return state;
}

Status write_beside(int folder, const std::string& name, const FileState& wanted) {
    if (S_ISLNK(wanted.mode)) {
        return symlinkat(wanted.bytes.c_str(), folder, name.c_str()) == 0 ? Status() : fail_errno("make", "the link");
    }
    const Fd file(openat(folder, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0600));
    if (!file || !write_all(file.get(), wanted.bytes) || fchmod(file.get(), wanted.mode & kPermissionBits) != 0 ||
        fsync(file.get()) != 0) {
        return fail_errno("write", "the file");
    }
    return {};
}

Status check_unchanged(int folder, const std::string& name, const FileState& expected) {
    ASSIGN_OR_RETURN(const FileState present, state_at(folder, name));
    return present == expected ? Status() : fail("it changed while the undo was under way");
}

Status put_file(int folder, const std::string& temporary, const std::string& name, const FileState& expected,
                const FileState& wanted) {
    RETURN_IF_ERROR(write_beside(folder, temporary, wanted));
    RETURN_IF_ERROR(check_unchanged(folder, name, expected));
    if (S_ISDIR(expected.mode) && unlinkat(folder, name.c_str(), AT_REMOVEDIR) != 0) {
        return fail("a folder with other files in it is in its place");
    }
    // A link fails if something has appeared since the check. Not every file system has them.
    if (expected.mode == 0 && linkat(folder, temporary.c_str(), folder, name.c_str(), 0) == 0) {
        return {};
    }
    if ((expected.mode == 0 && errno == EEXIST) || renameat(folder, temporary.c_str(), folder, name.c_str()) != 0) {
        return fail_errno("write", "the file");
    }
    return {};
}

}  // namespace

Result<FileState> read_state(const std::string& path) {
    const auto folder = open_parent(path, IfMissing::Fail);
    if (!folder && (folder.error().code == ENOENT || folder.error().code == ENOTDIR)) {
        return FileState{};
    }
    RETURN_IF_ERROR(folder);
    return state_at(folder->get(), std::string(file_name_of(path)));
}

Status replace_state(const std::string& path, const FileState& expected, const FileState& wanted) {
    ASSIGN_OR_RETURN(const Fd parent, open_parent(path, wanted.mode == 0 ? IfMissing::Fail : IfMissing::Create));
    const int folder = parent.get();
    const std::string name(file_name_of(path));
    if (wanted.mode != 0 && !S_ISDIR(wanted.mode)) {
        // Always the same name, so that one which a killed undo left goes with the next.
        const std::string temporary = ".aftertrace-undo-" + to_hex(crypto::hash({name})).substr(0, 16);
        unlinkat(folder, temporary.c_str(), 0);
        Status written = put_file(folder, temporary, name, expected, wanted);
        unlinkat(folder, temporary.c_str(), 0);
        return written;
    }
    RETURN_IF_ERROR(check_unchanged(folder, name, expected));
    const bool was_folder = S_ISDIR(expected.mode);
    if (expected.mode != 0 && !(was_folder && wanted.mode != 0) &&
        unlinkat(folder, name.c_str(), was_folder ? AT_REMOVEDIR : 0) != 0) {
        return fail_errno("remove", "it");
    }
    // Its owner must be able to fill it.
    const std::uint32_t permissions = (wanted.mode & kPermissionBits) | S_IRWXU;
    if (wanted.mode != 0 && ((!was_folder && mkdirat(folder, name.c_str(), permissions) != 0) ||
                             fchmodat(folder, name.c_str(), permissions, 0) != 0)) {
        return fail_errno("make", "the folder");
    }
    return {};
}

}  // namespace aftertrace::history

#include "base/directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "base/path.h"

namespace aftertrace {
namespace {

constexpr int kDirectoryFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
constexpr mode_t kDirectoryMode = 0700;
constexpr mode_t kFileMode = 0600;

bool make_private_directory(int parent, const std::string& name) {
    if (mkdirat(parent, name.c_str(), kDirectoryMode) == 0) {
        return fchmodat(parent, name.c_str(), kDirectoryMode, 0) == 0;
    }
    return errno == EEXIST;
}

bool make_private_path(const std::string& path) {
    if (make_private_directory(AT_FDCWD, path)) {
        return true;
    }
    const std::string parent(parent_of(path));
    return errno == ENOENT && parent != path && make_private_path(parent) && make_private_directory(AT_FDCWD, path);
}

Result<std::vector<DirectoryEntry>> read_entries(int parent, const char* name, std::string_view shown_as) {
    Fd descriptor(openat(parent, name, kDirectoryFlags));
    DIR* stream = descriptor ? fdopendir(descriptor.get()) : nullptr;
    if (stream == nullptr) {
        return fail_errno("list", shown_as);
    }
    const int folder = descriptor.release();
    std::vector<DirectoryEntry> entries;
    while (const dirent* entry = readdir(stream)) {
        const std::string_view entry_name = entry->d_name;
        if (entry_name == "." || entry_name == "..") {
            continue;
        }
        struct stat status {};
        const bool is_directory =
            entry->d_type == DT_UNKNOWN
                ? fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode)
                : entry->d_type == DT_DIR;
        entries.push_back({std::string(entry_name), is_directory});
    }
    closedir(stream);
    std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
    return entries;
}

}  // namespace

Result<Directory> Directory::open(const std::string& path, IfMissing if_missing) {
    Fd descriptor(::open(path.c_str(), kDirectoryFlags));
    if (!descriptor && errno == ENOENT && if_missing == IfMissing::Create && make_private_path(path)) {
        descriptor = Fd(::open(path.c_str(), kDirectoryFlags));
    }
    if (!descriptor) {
        return fail_errno("open", path);
    }
    return Directory(std::move(descriptor), path);
}

Result<Directory> Directory::child(const std::string& name, IfMissing if_missing) const {
    Fd folder(openat(descriptor(), name.c_str(), kDirectoryFlags | O_NOFOLLOW));
    if (!folder && errno == ENOENT && if_missing == IfMissing::Create && make_private_directory(descriptor(), name)) {
        folder = Fd(openat(descriptor(), name.c_str(), kDirectoryFlags | O_NOFOLLOW));
    }
    std::string path = path_of(name);
    if (!folder) {
        return fail_errno("open", path);
    }
    return Directory(std::move(folder), std::move(path));
}

Result<Fd> Directory::open_file(const std::string& name, int flags) const {
    Fd file(openat(descriptor(), name.c_str(), flags | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, kFileMode));
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0) {
        return fail_errno("open", path_of(name));
    }
    if (!S_ISREG(status.st_mode)) {
        return fail("cannot open {}: not a regular file", path_of(name));
    }
    if ((flags & O_CREAT) != 0 && (status.st_mode & 07777U) != kFileMode) {
        fchmod(file.get(), kFileMode);
    }
    return file;
}

Result<std::string> Directory::read(const std::string& name) const {
    ASSIGN_OR_RETURN(const Fd file, open_file(name, O_RDONLY));
    return read_all(file.get());
}

Result<std::string> Directory::write_temporary(const std::string& name, std::string_view content,
                                               Durability durability) const {
    static std::atomic<unsigned> counter;
    std::string temporary = fmt::format(".{}.{}.{}.{}", name, getpid(), now(), counter++);
    ASSIGN_OR_RETURN(const Fd file, open_file(temporary, O_WRONLY | O_CREAT | O_EXCL));
    if (!write_all(file.get(), content) || (durability == Durability::Synced && fsync(file.get()) != 0)) {
        Failure failure = fail_errno("write", path_of(name));
        unlinkat(descriptor(), temporary.c_str(), 0);
        return failure;
    }
    return temporary;
}

Status Directory::replace(const std::string& name, std::string_view content, Durability durability) const {
    ASSIGN_OR_RETURN(const std::string temporary, write_temporary(name, content, durability));
    if (renameat(descriptor(), temporary.c_str(), descriptor(), name.c_str()) != 0) {
        Failure failure = fail_errno("write", path_of(name));
        unlinkat(descriptor(), temporary.c_str(), 0);
        return failure;
    }
    return {};
}

Result<bool> Directory::create(const std::string& name, std::string_view content, Durability durability) const {
    ASSIGN_OR_RETURN(const std::string temporary, write_temporary(name, content, durability));
    Result<bool> created = linkat(descriptor(), temporary.c_str(), descriptor(), name.c_str(), 0) == 0;
    if (!*created && errno != EEXIST) {
        created = fail_errno("create", path_of(name));
    }
    unlinkat(descriptor(), temporary.c_str(), 0);
    return created;
}

Status Directory::remove(const std::string& name) const {
    if (unlinkat(descriptor(), name.c_str(), 0) == 0 || errno == ENOENT) {
        return {};
    }
    const Failure not_a_file = fail_errno("remove", path_of(name));
    const auto folder = child(name, IfMissing::Fail);
    if (!folder) {
        return not_a_file;
    }
    ASSIGN_OR_RETURN(const auto entries, folder->list());
    for (const std::string& entry : entries) {
        RETURN_IF_ERROR(folder->remove(entry));
    }
    if (unlinkat(descriptor(), name.c_str(), AT_REMOVEDIR) != 0) {
        return fail_errno("remove", path_of(name));
    }
    return {};
}

Result<std::vector<std::string>> Directory::list() const {
    ASSIGN_OR_RETURN(auto entries, read_entries(descriptor(), ".", path_));
    std::vector<std::string> listed;
    listed.reserve(entries.size());
    for (DirectoryEntry& entry : entries) {
        listed.push_back(std::move(entry.name));
    }
    return listed;
}

std::string Directory::path_of(std::string_view name) const {
    return std::string(path_).append("/").append(name);
}

Result<std::vector<DirectoryEntry>> entries_at(int folder) {
    return read_entries(folder, ".", "the folder");
}

std::vector<DirectoryEntry> entries_of(const std::string& path) {
    return read_entries(AT_FDCWD, path.c_str(), path).value_or(std::vector<DirectoryEntry>{});
}

}  // namespace aftertrace

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace aftertrace {

enum class IfMissing { Fail, Create };
enum class Durability { Buffered, Synced };

/// An open folder of private files. Names are single path components and are never followed if they are symlinks.
/// What it creates has mode 0700 or 0600, whatever the umask.
class Directory {
public:
    /// `path` itself may be a symlink: where the folder lives is the user's choice.
    static Result<Directory> open(const std::string& path, IfMissing if_missing);

    Result<Directory> child(const std::string& name, IfMissing if_missing) const;

    /// A regular file, with the given O_* flags.
    Result<Fd> open_file(const std::string& name, int flags) const;

    /// A missing file is an error whose code is ENOENT.
    Result<std::string> read(const std::string& name) const;

    /// Atomic: readers see the old content or the new.
    Status replace(const std::string& name, std::string_view content, Durability durability) const;

    /// Atomic. Of several racing callers one wins; the others get false and change nothing.
    Result<bool> create(const std::string& name, std::string_view content,
                        Durability durability = Durability::Synced) const;

    /// Removes a file or a whole tree. A missing one is no error.
    Status remove(const std::string& name) const;

    /// Sorted.
    Result<std::vector<std::string>> list() const;

    FileStamp stamp(const std::string& name) const { return stamp_at(descriptor_.get(), name); }
    int descriptor() const { return descriptor_.get(); }
    const std::string& path() const { return path_; }
    std::string path_of(std::string_view name) const;

private:
    Directory(Fd descriptor, std::string path) : descriptor_(std::move(descriptor)), path_(std::move(path)) {}

    Result<std::string> write_temporary(const std::string& name, std::string_view content, Durability durability) const;

    Fd descriptor_;
    std::string path_;
};

struct DirectoryEntry {
    std::string name;
    bool is_directory = false;  ///< false for a symlink to one
};

/// The entries of any folder, sorted by name; none if it cannot be read.
std::vector<DirectoryEntry> entries_of(const std::string& path);
/// The same for an open folder.
Result<std::vector<DirectoryEntry>> entries_at(int folder);

}  // namespace aftertrace

#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/directory.h"
#include "crypto/hash.h"
#include "history/version.h"

namespace aftertrace::history {

/// One name in a folder. Stored byte for byte, with the name and a NUL after it.
struct SnapshotEntry {
    Version version;
    std::uint64_t stamp = 0;  ///< 0 when the status was too fresh to trust
    std::uint32_t name_length = 0;
    std::uint32_t skipped = 0;  ///< 1 for a folder that is not entered
};

/// A folder's entries, sorted by name. They stay packed, so that one that has not changed costs no copy.
class PackedEntries {
public:
    explicit PackedEntries(std::string_view bytes) : rest_(bytes) { next(); }

    bool at_end() const { return name_.empty(); }
    void next();
    const SnapshotEntry& entry() const { return entry_; }
    /// A NUL follows it.
    std::string_view name() const { return name_; }

    static void append(std::string& bytes, SnapshotEntry entry, std::string_view name);

private:
    std::string_view rest_;
    SnapshotEntry entry_;
    std::string_view name_;
};

struct SnapshotFolder {
    std::uint64_t stamp = 0;  ///< 0 when it must be listed again
    std::string_view entries;
};

/// What the files outside the tree were like, and what has been spent on it.
struct SnapshotHead {
    std::uint64_t settings = 0;  ///< a hash
    std::uint64_t index_stamp = 0;
    std::uint64_t reflog_size = 0;
    std::int64_t last_removal = 0;
    std::uint64_t copied_bytes = 0;  ///< of files that were kept before anything changed them

    bool operator==(const SnapshotHead&) const = default;
};

/// A project as the last look saw it. It is a cache: without it, the next look starts afresh.
class Snapshot {
public:
    /// Empty when the file is missing or damaged.
    static Snapshot load(const Directory& folder, const std::string& name, const crypto::Key& key);
    /// The caller holds the project's lock.
    Status save(const Directory& folder, const std::string& name, const crypto::Key& key) const;

    /// Paths start from the root, whose own is empty. Null for a folder that was not entered.
    const SnapshotFolder* find(std::string_view path) const;
    void set(std::string_view path, SnapshotFolder folder);
    void erase(std::string_view path) { folders_.erase(path); }
    const std::unordered_map<std::string_view, SnapshotFolder>& folders() const { return folders_; }

    /// Keeps bytes in place for as long as the snapshot lives.
    std::string& own(std::string bytes) { return owned_.emplace_back(std::move(bytes)); }

    /// Whether a look would notice a change at this path.
    bool covers(std::string_view path) const;

    SnapshotHead head;
    std::string root;

private:
    std::deque<std::string> owned_;
    std::unordered_map<std::string_view, SnapshotFolder> folders_;
};

}  // namespace aftertrace::history

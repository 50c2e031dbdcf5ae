#include "history/folder_listing.h"

#include <fcntl.h>

#include <algorithm>

#include "base/directory.h"

namespace aftertrace::history {
namespace {

using ListingState = FolderListing::State;

bool is_late(std::size_t done, Millis deadline) {
    return done % 512 == 511 && steady_now() >= deadline;
}

/// Goes by the names that it had. Makes the list of files only once one of them differs.
void list_known_names(int folder, std::string_view packed, const Revisits& revisits, Millis deadline,
                      FolderListing& listing) {
    std::vector<FileStatus> statuses;
    for (PackedEntries entries(packed); !entries.at_end(); entries.next()) {
        const SnapshotEntry& entry = entries.entry();
        const FileStatus& status = statuses.emplace_back(status_at(folder, entries.name().data()));
        if (is_late(statuses.size(), deadline)) {
            listing.state = ListingState::Late;
            return;
        }
        const bool same = entry.version.is_folder() ? status.mode == entry.version.mode
                                                    : status.stamp() == entry.stamp && !revisits.wants(entry.version);
        if (!same || (entry.skipped != 0 && revisits.unkept)) {
            listing.state = ListingState::Differs;
        } else if (entry.version.is_folder() && entry.skipped == 0) {
            listing.subfolders.emplace_back(entries.name());
        }
    }
    if (listing.state == ListingState::Differs) {
        for (PackedEntries entries(packed); !entries.at_end(); entries.next()) {
            listing.files.push_back({std::string(entries.name()), statuses[listing.files.size()]});
        }
    }
}

}  // namespace

bool Revisits::wants(const Version& version) const {
    if (version.kept == Keeping::NotRead || version.kept == Keeping::NotWritten) {
        return unread || unkept;
    }
    return version.has_blob() ? blobs || (unkept && version.kept == Keeping::Redacted) : unkept && !version.is_kept();
}

FolderListing list_folder(int root, const std::string& path, const SnapshotFolder* known, const Revisits& revisits,
                          Millis deadline) {
    if (steady_now() >= deadline) {
        return {.state = ListingState::Late};
    }
    const Fd folder(openat(root, path.empty() ? "." : path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    FolderListing listing{.status = folder ? status_at(folder.get(), ".") : FileStatus{}};
    if (listing.status.mode == 0) {
        return {.state = ListingState::Unreadable};
    }
    if (known != nullptr && known->stamp == listing.status.stamp()) {
        list_known_names(folder.get(), known->entries, revisits, deadline, listing);
        return listing;
    }
    auto entries = entries_at(folder.get());
    if (!entries) {
        return {.state = ListingState::Unreadable};
    }
    listing.state = ListingState::Differs;
    listing.files.reserve(entries->size());
    for (DirectoryEntry& entry : *entries) {
        if (is_late(listing.files.size(), deadline)) {
            return {.state = ListingState::Late};
        }
        if (entry.name != ".git") {
            const FileStatus status = status_at(folder.get(), entry.name.c_str());
            listing.files.push_back({std::move(entry.name), status});
        }
    }
    return listing;
}

}  // namespace aftertrace::history

#include "history/tree_look.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <tuple>

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "history/folder_listing.h"
#include "history/skipped.h"

namespace aftertrace::history {
namespace {

/// After the first look, how long each may spend on files that there was no time for.
constexpr Millis kBacklogTime = 200;

struct FolderTask {
    std::string path;              ///< from the root
    std::int64_t appeared_ns = 0;  ///< for a folder that was not there at the last look, or lies in one
};

/// A file whose content is read once the whole tree has been listed.
struct PendingRead {
    enum class Urgency : std::uint8_t { Secrets, Named, Changed, Backlog };

    std::string* entries = nullptr;
    std::size_t offset = 0;
    std::string_view folder;  ///< absolute
    FileStatus status;
    Version earlier;
    bool may_have_changed = false;
    Urgency urgency = Urgency::Backlog;
};

std::uint64_t settings_hash(const Keeper& keeper) {
    const Settings& settings = keeper.settings();
    return crypto::short_hash(keeper.blobs().key(),
                              fmt::format("{}\n{}\n\n{}", settings.max_file_bytes, join(settings.include, "\n"),
                                          join(settings.exclude, "\n")));
}

class TreeLooker {
public:
    TreeLooker(Snapshot& snapshot, Keeper& keeper, const TreeLookOptions& options)
        : snapshot_(snapshot), keeper_(keeper), options_(options) {}

    TreeLook run() {
        start();
        const Fd root(open(keeper_.root().c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
        if (root) {
            list_tree(root.get());
            read_files();
        } else if (errno == ENOENT) {
            forget_folder("", FileStatus{.changed_ns = started_ns_});
            snapshot_.set("", {});
            look_.must_save = true;
        } else {
            look_.complete = false;
        }
        return std::move(look_);
    }

private:
    void start() {
        SnapshotHead head = snapshot_.head;
        head.settings = settings_hash(keeper_);
        look_.is_first = snapshot_.find("") == nullptr || head.settings != snapshot_.head.settings;
        if (look_.is_first) {
            snapshot_ = {};
            snapshot_.root = keeper_.root();
            head.copied_bytes = 0;
        }
        if (options_.is_named) {
            const auto repository = GitRepository::around(keeper_.root());
            head.index_stamp = repository ? status_of(repository->own_folder + "/index").stamp() : 0;
            head.last_removal = keeper_.blobs().last_removal();
            revisits_ = {.unread = has_room(head),
                         .unkept = head.index_stamp != snapshot_.head.index_stamp,
                         .blobs = head.last_removal != snapshot_.head.last_removal};
            head.copied_bytes = revisits_.blobs ? 0 : head.copied_bytes;
        }
        look_.must_save = head != snapshot_.head;
        snapshot_.head = head;
    }

    /// One project's untouched files must not crowd out what calls have changed.
    bool has_room(const SnapshotHead& head) const { return head.copied_bytes < keeper_.settings().max_store_bytes / 2; }

    void list_tree(int root) {
        constexpr std::size_t kBatch = 1024;
        constexpr std::size_t kWorthThreads = 8;
        tasks_.push_back({});
        while (!tasks_.empty()) {
            std::vector<FolderListing> listings(std::min(tasks_.size(), kBatch));
            const auto list = [&](std::size_t index, std::size_t /*worker*/) {
                const std::string& path = tasks_[index].path;
                listings[index] = list_folder(root, path, snapshot_.find(path), revisits_, options_.deadline);
            };
            if (listings.size() >= kWorthThreads) {
                parallel_for(listings.size(), list);
            } else {
                for (std::size_t index = 0; index < listings.size(); ++index) {
                    list(index, 0);
                }
            }
            for (FolderListing& listing : listings) {
                take_listing(tasks_.front(), std::move(listing));
                tasks_.pop_front();
            }
        }
    }

    void take_listing(const FolderTask& task, FolderListing listing) {
        using State = FolderListing::State;
        if (listing.state == State::Same) {
            for (const std::string& name : listing.subfolders) {
                tasks_.push_back({join_path(task.path, name)});
            }
        } else if (listing.state == State::Differs && steady_now() < options_.deadline) {
            update_folder(task, listing);
        } else if (listing.state != State::Unreadable) {
            look_.complete = false;
        }
    }

    void drop_secret_names(std::vector<ListedFile>& files) {
        std::string all;
        for (const ListedFile& file : files) {
            all.append(file.name).append("/\n");
        }
        if (keeper_.holds_secret(all)) {
            std::erase_if(files, [this](const ListedFile& file) { return keeper_.holds_secret(file.name); });
        }
    }

    void update_folder(const FolderTask& task, FolderListing& listing) {
        const SnapshotFolder* known = snapshot_.find(task.path);
        const SnapshotFolder was = known == nullptr ? SnapshotFolder{} : *known;
        // What lies in a folder that is seen for the first time is no change, unless the folder is.
        reports_ = known != nullptr || task.appeared_ns != 0;
        appeared_ns_ = task.appeared_ns;
        folder_ = snapshot_.own(join_path(keeper_.root(), task.path));
        entries_ = &snapshot_.own({});
        drop_secret_names(listing.files);
        std::size_t size = 0;
        for (const ListedFile& file : listing.files) {
            size += sizeof(SnapshotEntry) + file.name.size() + 1;
        }
        entries_->reserve(size);
        PackedEntries old(was.entries);
        for (const ListedFile& file : listing.files) {
            for (; !old.at_end() && old.name() < file.name; old.next()) {
                forget(task.path, old, listing.status);
            }
            const bool was_there = !old.at_end() && old.name() == file.name;
            update_entry(task, file, was_there ? &old : nullptr, listing.status);
            if (was_there) {
                old.next();
            }
        }
        for (; !old.at_end(); old.next()) {
            forget(task.path, old, listing.status);
        }
        const std::uint64_t stamp = listing.status.is_fresh_at(started_ns_) ? 0 : listing.status.stamp();
        look_.must_save = look_.must_save || known == nullptr || stamp != was.stamp || *entries_ != was.entries;
        snapshot_.set(task.path, {stamp, *entries_});
    }

    void update_entry(const FolderTask& task, const ListedFile& file, const PackedEntries* old,
                      const FileStatus& folder_status) {
        const std::string path = join_path(folder_, file.name);
        const SnapshotEntry* was = old == nullptr ? nullptr : &old->entry();
        if (file.status.failed && was != nullptr) {
            PackedEntries::append(*entries_, *was, file.name);
        } else if (file.status.mode == 0 || (!S_ISDIR(file.status.mode) && is_off_limits(path, keeper_))) {
            if (was != nullptr) {
                forget(task.path, *old, folder_status);
            }
        } else if (S_ISDIR(file.status.mode)) {
            update_subfolder(join_path(task.path, file.name), path, file, was);
        } else {
            if (was != nullptr && was->version.is_folder()) {
                forget_folder(join_path(task.path, file.name), folder_status);
            }
            update_file(path, file, was == nullptr ? SnapshotEntry{} : *was);
        }
    }

    void update_subfolder(const std::string& relative, const std::string& path, const ListedFile& file,
                          const SnapshotEntry* was) {
        const Version earlier = was == nullptr ? Version{} : was->version;
        SnapshotEntry entry{.version = {.mode = file.status.mode}};
        if (earlier.is_folder() && (was->skipped == 0 || !revisits_.unkept)) {
            entry.skipped = was->skipped;
        } else {
            // A linked worktree is a project of its own, in which another session may be at work.
            const auto nested = GitRepository::at(path);
            entry.skipped = (nested && nested->is_linked_worktree()) || is_skipped_folder(path, keeper_) ? 1 : 0;
        }
        PackedEntries::append(*entries_, entry, file.name);
        if (entry.skipped == 0) {
            const bool is_new = reports_ && !earlier.is_folder();
            tasks_.push_back({relative, is_new ? std::max(appeared_ns_, file.status.changed_ns) : 0});
        }
        if (reports_ && earlier.mode != entry.version.mode && (entry.skipped == 0 || earlier.has_content())) {
            report(path, earlier, entry.version, {.changed_ns = std::max(appeared_ns_, file.status.changed_ns)});
        }
    }

    void update_file(const std::string& path, const ListedFile& file, const SnapshotEntry& was) {
        const bool same = was.stamp == file.status.stamp();
        if (same && !must_read_again(was.version)) {
            SnapshotEntry known = was;
            if (revisits_.unkept && revisits_.wants(was.version) && keeper_.is_in_index(path, was.version.git)) {
                known.version.kept = Keeping::Git;
            }
            PackedEntries::append(*entries_, known, file.name);
            return;
        }
        const SnapshotEntry entry{.version = keeper_.without_reading(path, file.status, AskGit::Always),
                                  .stamp = file.status.is_fresh_at(started_ns_) ? 0 : file.status.stamp()};
        // An unread file's id comes from its status, so it tells whether one that was too fresh has changed.
        const bool may_have_changed = reports_ && !same && !same_version(was.version, entry.version);
        // Moving a folder leaves the times of its files as they were.
        FileStatus status = file.status;
        status.changed_ns = std::max(status.changed_ns, appeared_ns_);
        // Git's id alone cannot be compared with a version that has none.
        const bool is_comparable = !may_have_changed || !was.version.has_content() || was.version.git.size != 0;
        if (entry.version.kept == Keeping::NotRead || !is_comparable) {
            pending_.push_back({entries_, entries_->size(), folder_, status, was.version, may_have_changed,
                                urgency_of(path, may_have_changed)});
        } else if (may_have_changed) {
            report(path, was.version, entry.version, status);
        }
        PackedEntries::append(*entries_, entry, file.name);
    }

    bool must_read_again(const Version& version) const {
        if (version.has_blob() && revisits_.blobs) {
            return !keeper_.blobs().use(version.id);
        }
        return revisits_.wants(version) && (version.git.size == 0 || version.kept == Keeping::NotWritten);
    }

    PendingRead::Urgency urgency_of(std::string_view path, bool may_have_changed) const {
        using Urgency = PendingRead::Urgency;
        // What an env file holds is then known when it turns up bare in another.
        if (file_name_of(path).starts_with(".env")) {
            return Urgency::Secrets;
        }
        if (options_.is_named && options_.is_named(path)) {
            return Urgency::Named;
        }
        return may_have_changed ? Urgency::Changed : Urgency::Backlog;
    }

    void read_files() {
        std::sort(pending_.begin(), pending_.end(), [](const PendingRead& left, const PendingRead& right) {
            return std::tie(left.urgency, left.status.size) < std::tie(right.urgency, right.status.size);
        });
        const Millis backlog_end = look_.is_first ? options_.deadline : steady_now() + kBacklogTime;
        for (const PendingRead& file : pending_) {
            const bool is_backlog = file.urgency == PendingRead::Urgency::Backlog;
            const bool in_time = steady_now() < std::min(options_.deadline, is_backlog ? backlog_end : INT64_MAX);
            if (in_time && (!is_backlog || has_room(snapshot_.head))) {
                read_file_content(file, true);
                snapshot_.head.copied_bytes += is_backlog && !file.earlier.has_blob() ? file.status.size : 0;
            } else {
                read_file_content(file, false);
            }
        }
    }

    void read_file_content(const PendingRead& file, bool in_time) {
        const PackedEntries packed(std::string_view(*file.entries).substr(file.offset));
        SnapshotEntry entry = packed.entry();
        const std::string path = join_path(file.folder, packed.name());
        if (in_time) {
            entry.version = keeper_.keep(path, file.status, file.earlier, AskGit::Always);
            look_.must_save = true;
        } else if (file.earlier.has_content() && !file.may_have_changed) {
            entry.version = file.earlier;
        } else if (file.may_have_changed && file.earlier.is_kept() && file.earlier.size == file.status.size &&
                   file.earlier.has_content()) {
            // It may only have been touched. The next look decides.
            entry.version = file.earlier;
            entry.stamp = 0;
            look_.complete = false;
        }
        std::memcpy(file.entries->data() + file.offset, &entry, sizeof entry);
        if (file.may_have_changed && !same_version(file.earlier, entry.version)) {
            report(path, file.earlier, entry.version, file.status);
        }
    }

    void forget(std::string_view folder, const PackedEntries& old, const FileStatus& status) {
        const std::string path = join_path(folder, old.name());
        const std::size_t reported = look_.found.size();
        if (old.entry().version.is_folder()) {
            forget_folder(path, status);
        }
        // A name that is now known to hold a secret leaves the snapshot, but its file is still there.
        if (keeper_.holds_secret(old.name())) {
            look_.found.resize(reported);
        } else if (old.entry().skipped == 0) {
            report(join_path(keeper_.root(), path), old.entry().version, {}, status);
        }
    }

    void forget_folder(const std::string& path, const FileStatus& status) {
        if (const SnapshotFolder* known = snapshot_.find(path)) {
            for (PackedEntries old(known->entries); !old.at_end(); old.next()) {
                forget(path, old, status);
            }
            snapshot_.erase(path);
        }
    }

    void report(const std::string& path, const Version& before, const Version& after, const FileStatus& status) {
        look_.found.push_back({{.path = path, .before = before, .after = after, .time = time_}, status.changed_ns});
    }

    Snapshot& snapshot_;
    Keeper& keeper_;
    const TreeLookOptions& options_;
    const std::int64_t started_ns_ = clock_ns();
    const Millis time_ = now();
    Revisits revisits_;
    std::deque<FolderTask> tasks_;
    std::deque<PendingRead> pending_;
    TreeLook look_;

    // Of the folder that is being updated.
    std::string_view folder_;
    std::string* entries_ = nullptr;
    bool reports_ = false;
    std::int64_t appeared_ns_ = 0;
};

}  // namespace

TreeLook look_at_tree(Snapshot& snapshot, Keeper& keeper, const TreeLookOptions& options) {
    return TreeLooker(snapshot, keeper, options).run();
}

}  // namespace aftertrace::history

#include "history/named_files.h"

#include <algorithm>
#include <set>

#include "base/glob.h"
#include "base/path.h"
#include "base/real_path.h"
#include "base/text.h"
#include "history/skipped.h"

namespace aftertrace::history {
namespace {

constexpr std::size_t kMaxNamedFiles = 2000;
constexpr std::size_t kMaxNamedPaths = 256;

class NamedLister {
public:
    NamedLister(Keeper& keeper, std::string_view home, Millis deadline)
        : keeper_(keeper), home_(home), deadline_(deadline) {}

    void add(const NamedPath& named) {
        if (!named.glob) {
            add_path(named.path, named.recursive);
            return;
        }
        const std::string_view fixed = std::string_view(named.path).substr(0, named.path.find_first_of("*?["));
        const std::string folder(parent_of(fixed));
        add_matches(folder, std::string_view(named.path).substr(fixed.rfind('/') + 1), named.recursive);
    }

    NamedListing listing;

private:
    bool has_room() {
        listing.complete = listing.complete && listing.files.size() < kMaxNamedFiles && steady_now() < deadline_;
        return listing.complete;
    }

    void add_matches(const std::string& folder, std::string_view pattern, bool recursive) {
        const std::size_t slash = pattern.find('/');
        for (const DirectoryEntry& entry : entries_of(folder)) {
            const bool is_hidden = entry.name.starts_with('.') && !pattern.starts_with('.');
            if (is_hidden || !glob_matches(pattern.substr(0, slash), entry.name) || !has_room()) {
                continue;
            }
            if (slash == kNowhere) {
                listing.matched.insert(with_real_folders(join_path(folder, entry.name)));
                add_path(join_path(folder, entry.name), recursive);
            } else if (entry.is_directory) {
                add_matches(join_path(folder, entry.name), pattern.substr(slash + 1), recursive);
            }
        }
    }

    void add_path(const std::string& given, bool recursive) {
        const std::string path = with_real_folders(given);
        const FileStatus status = add_file(path);
        if (S_ISLNK(status.mode)) {
            // Writing to a link changes what it points to.
            if (const std::string target = real_path(path); !target.empty()) {
                add_file(target);
            }
        } else if (S_ISDIR(status.mode) && recursive && !is_within(home_, path) && !lies_in_skipped_folder(path)) {
            add_tree(path);
        }
    }

    bool lies_in_skipped_folder(std::string_view path) {
        for (; path.size() > 1 && path != keeper_.root(); path = parent_of(path)) {
            if (is_skipped_folder(std::string(path), keeper_)) {
                return true;
            }
        }
        return false;
    }

    FileStatus add_file(const std::string& path) {
        if (is_off_limits(path, keeper_) || keeper_.holds_secret(path)) {
            return {};
        }
        const FileStatus status = status_of(path);
        if (!status.failed) {
            listing.files.emplace(path, status);
        }
        return status;
    }

    void add_tree(const std::string& folder) {
        listing.entered.insert(folder);
        for (const DirectoryEntry& entry : entries_of(folder)) {
            const std::string path = join_path(folder, entry.name);
            if (has_room() && !(entry.is_directory && is_skipped_folder(path, keeper_)) &&
                S_ISDIR(add_file(path).mode)) {
                add_tree(path);
            }
        }
    }

    Keeper& keeper_;
    std::string_view home_;
    Millis deadline_;
};

Version version_in_time(const std::string& path, const FileStatus& status, const Version& earlier, bool is_one_of_few,
                        Keeper& keeper, Millis deadline) {
    const AskGit ask = is_one_of_few ? AskGit::AsLastResort : AskGit::Always;
    return steady_now() < deadline ? keeper.keep(path, status, earlier, ask)
                                   : keeper.without_reading(path, status, ask);
}

bool is_few(const NamedListing& listing) {
    return listing.files.size() <= 16;
}

}  // namespace

bool NamedPath::reaches(std::string_view file) const {
    if (!glob) {
        return file == path || (recursive && is_within(file, path));
    }
    return glob_matches(path, file) || (recursive && glob_matches(path + "/**", file));
}

std::vector<NamedPath> paths_written(const effects::Effects& effects, Keeper& keeper) {
    std::vector<NamedPath> paths;
    std::set<std::string_view> taken;
    for (const effects::FileEffect& effect : effects.files) {
        const bool moves = effect.action == effects::Action::Renamed;
        for (const SharedText* path : {&effect.path, &effect.renamed_to}) {
            if (effect.action != effects::Action::Read && path->view().starts_with('/') &&
                paths.size() < kMaxNamedPaths && !keeper.holds_secret(*path)) {
                const bool is_target = moves == (path == &effect.renamed_to);
                paths.push_back(
                    {.path = path->str(),
                     .recursive = effect.recursive || moves,
                     .glob = effect.glob && path == &effect.path,
                     .replaced = is_target && effect.replaces && !effect.conditional && !taken.contains(*path)});
            }
        }
        if (effect.action != effects::Action::Modified) {
            taken.insert(effect.path);
        }
    }
    return paths;
}

NamedListing list_named(std::span<const NamedPath> paths, Keeper& keeper, std::string_view home, Millis deadline) {
    NamedLister lister(keeper, home, deadline);
    for (const NamedPath& named : paths) {
        if (!named.in_tree) {
            lister.add(named);
        }
    }
    return std::move(lister.listing);
}

std::vector<SeenFile> keep_named(const NamedListing& listing, Keeper& keeper, Millis deadline) {
    std::vector<SeenFile> seen;
    for (const auto& [path, status] : listing.files) {
        seen.push_back({path, version_in_time(path, status, {}, is_few(listing), keeper, deadline)});
    }
    return seen;
}

std::vector<Change> named_changes(std::span<const SeenFile> before, bool was_complete, const NamedListing& listing,
                                  Keeper& keeper, Millis deadline) {
    std::vector<Change> changes;
    const Millis time = now();
    const auto compare = [&](const std::string& path, const Version& earlier, const FileStatus& status) {
        if (status.failed || same_version(earlier, keeper.without_reading(path, status, AskGit::AsLastResort))) {
            return;
        }
        const bool few = is_few(listing) && (earlier.has_id() || !earlier.has_content());
        const Version later = version_in_time(path, status, earlier, few, keeper, deadline);
        // With no time to read it, only its size can tell.
        const bool may_be_same = later.kept == Keeping::NotRead && earlier.is_kept() && earlier.size == later.size &&
                                 earlier.mode == later.mode;
        if (!same_version(earlier, later) && !may_be_same) {
            changes.push_back({.path = path, .before = earlier, .after = later, .time = time});
        }
    };
    std::set<std::string_view> known;
    std::set<std::string_view> looked_in;
    for (const SeenFile& file : before) {
        known.insert(file.path);
        compare(file.path, file.version, status_of(file.path));
    }
    for (const auto& [path, status] : listing.files) {
        // A file is new only if its folder was looked in: a link that the call made may lead to an old one.
        const bool was_looked_for = looked_in.contains(parent_of(path)) || listing.matched.contains(path);
        if (was_complete && was_looked_for && !known.contains(path)) {
            compare(path, {}, status);
        }
        if (listing.entered.contains(path) && (was_looked_for || known.contains(path))) {
            looked_in.insert(path);
        }
    }
    return changes;
}

}  // namespace aftertrace::history

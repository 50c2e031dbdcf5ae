#include "history/git_repository.h"

#include <algorithm>

#include "base/directory.h"
#include "base/path.h"
#include "base/text.h"
#include "history/file_status.h"
#include "history/settings.h"

namespace aftertrace::history {
namespace {

std::string git_file(const std::string& path) {
    return read_start(path, 64 * 1024);
}

/// The packed refs whose names start with `prefix`, or are it if it does not end in a slash.
std::vector<GitId> packed_refs(const std::string& common, std::string_view prefix) {
    std::vector<GitId> ids;
    const std::string text = read_start(common + "/packed-refs", 256 * kMegabyte);
    for (const std::string_view line : split(text, '\n')) {
        const std::size_t space = line.find(' ');
        const std::string_view name = line.substr(space + 1);
        if (space != kNowhere && (prefix.ends_with('/') ? name.starts_with(prefix) : name == prefix)) {
            ids.push_back(GitId::from_text(line.substr(0, space)));
        }
    }
    return ids;
}

void add_loose_refs(const std::string& folder, std::vector<GitId>& ids) {
    for (const DirectoryEntry& entry : entries_of(folder)) {
        if (entry.is_directory) {
            add_loose_refs(join_path(folder, entry.name), ids);
        } else {
            ids.push_back(GitId::from_text(trim(git_file(join_path(folder, entry.name)))));
        }
    }
}

}  // namespace

std::optional<GitRepository> GitRepository::at(const std::string& folder) {
    if (status_of(join_path(folder, ".git")).mode == 0) {
        return std::nullopt;
    }
    GitRepository found{repository_at(folder)};
    // A repository with a reftable has this in HEAD, whatever its branch.
    found.branch = found.branch == ".invalid" ? "" : found.branch;
    return found.tree == folder && status_of(found.own_folder + "/HEAD").mode != 0 ? std::optional(found)
                                                                                   : std::nullopt;
}

std::optional<GitRepository> GitRepository::around(std::string_view folder) {
    for (; folder.size() > 1 && folder.starts_with('/'); folder = parent_of(folder)) {
        if (auto found = at(std::string(folder))) {
            return found;
        }
    }
    return std::nullopt;
}

std::uint8_t GitRepository::id_size() const {
    return contains(to_lower(git_file(common + "/config")), "objectformat = sha256") ? 32 : 20;
}

GitId GitRepository::head() const {
    if (branch.empty()) {
        return GitId::from_text(trim(git_file(own_folder + "/HEAD")));
    }
    if (const GitId loose = GitId::from_text(trim(git_file(common + "/refs/heads/" + branch))); loose.size != 0) {
        return loose;
    }
    const std::vector<GitId> packed = packed_refs(common, "refs/heads/" + branch);
    return packed.empty() ? GitId{} : packed.front();
}

std::optional<std::vector<GitId>> GitRepository::remote_tips() const {
    if (status_of(common + "/reftable").mode != 0) {
        return std::nullopt;
    }
    std::vector<GitId> tips = packed_refs(common, "refs/remotes/");
    add_loose_refs(common + "/refs/remotes", tips);
    std::erase(tips, GitId{});
    return tips;
}

std::uint64_t GitRepository::reflog_size() const {
    return status_of(own_folder + "/logs/HEAD").size;
}

std::vector<ReflogEntry> GitRepository::reflog_between(std::uint64_t begin, std::uint64_t end) const {
    std::vector<ReflogEntry> entries;
    const auto file = open_regular_file(own_folder + "/logs/HEAD");
    if (!file || end <= begin || end - begin > kMegabyte) {
        return entries;
    }
    const std::string text = read_at(file->get(), begin, end - begin).value_or("");
    for (const std::string_view line : split(text, '\n')) {
        const std::vector<std::string_view> words = split(line, ' ');
        const std::size_t tab = line.find('\t');
        if (words.size() > 2 && GitId::from_text(words[0]).size != 0 && GitId::from_text(words[1]).size != 0) {
            entries.push_back({GitId::from_text(words[0]), GitId::from_text(words[1]),
                               std::string(tab == kNowhere ? "" : line.substr(tab + 1))});
        }
    }
    return entries;
}

}  // namespace aftertrace::history

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "history/file_status.h"
#include "history/git_repository.h"

namespace aftertrace::history {

/// Tells which files git has already, without reading them. The index is loaded when it is first asked.
/// One that cannot be understood lists nothing, so the files are copied instead.
class GitIndex {
public:
    explicit GitIndex(GitRepository repository) : repository_(std::move(repository)) {}

    struct Tracked {
        GitId id;                ///< unknown if the file is not tracked
        bool unchanged = false;  ///< its status is as git saw it
    };
    /// Paths are absolute.
    Tracked find(std::string_view path, const FileStatus& status);
    bool tracks_under(std::string_view folder);
    /// Under any name.
    bool has(const GitId& id);
    GitId id_for(std::string_view content);

private:
    struct Entry {
        std::uint32_t fields = 0;  ///< where they start in the index
        std::uint32_t name = 0;    ///< in the index, or in names_ for version 4
        std::uint32_t length = 0;
    };

    void load();
    bool parse();
    std::size_t parse_entry(std::size_t at, std::uint32_t version, std::string& last_name);
    std::uint32_t number_at(std::size_t at) const;
    std::string_view name_in(const Entry& entry) const;
    const Entry* first_from(std::string_view name) const;

    GitRepository repository_;
    bool loaded_ = false;
    std::uint8_t id_size_ = 0;
    std::int64_t written_ns_ = 0;
    std::string bytes_;
    std::string names_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> by_id_;  ///< where each id lies, sorted by it; made when first needed
};

/// The index of each repository that a look meets.
class GitIndexes {
public:
    /// Of the nearest repository at or above a folder; null if there is none.
    GitIndex* around(std::string_view folder);

private:
    std::map<std::string, GitIndex, std::less<>> by_top_;
    std::map<std::string, GitIndex*, std::less<>> by_folder_;
};

}  // namespace aftertrace::history

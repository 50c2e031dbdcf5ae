#include "history/git_index.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "base/path.h"
#include "base/text.h"
#include "crypto/git_hash.h"
#include "crypto/hash.h"
#include "history/settings.h"

namespace aftertrace::history {
namespace {

// Where an entry's fields lie; see gitformat-index(5).
constexpr std::size_t kChangedField = 0;
constexpr std::size_t kModifiedField = 8;
constexpr std::size_t kInodeField = 20;
constexpr std::size_t kSizeField = 36;
constexpr std::size_t kIdField = 40;
constexpr std::uint32_t kExtendedFlag = 0x4000'0000;
constexpr std::uint32_t kStageFlags = 0x3000'0000;
constexpr std::uint32_t kIntentToAddFlag = 0x2000;

}  // namespace

std::uint32_t GitIndex::number_at(std::size_t at) const {
    std::uint32_t number = 0;
    for (std::size_t index = at; index < at + 4; ++index) {
        number = number << 8U | static_cast<unsigned char>(bytes_[index]);
    }
    return number;
}

std::string_view GitIndex::name_in(const Entry& entry) const {
    return {(names_.empty() ? bytes_ : names_).data() + entry.name, entry.length};
}

/// Returns where the next one starts, or kNowhere.
std::size_t GitIndex::parse_entry(std::size_t at, std::uint32_t version, std::string& last_name) {
    constexpr std::size_t kMaxNamesBytes = 256 * kMegabyte;
    std::size_t name = at + kIdField + id_size_;
    // A checksum ends the file, so this leaves room for all that comes before the name.
    if (name + id_size_ > bytes_.size()) {
        return kNowhere;
    }
    const std::uint32_t flags = number_at(name);
    const bool extended = (flags & kExtendedFlag) != 0;
    name += extended ? 4 : 2;
    std::size_t dropped = 0;
    for (std::size_t digits = 0; version == 4 && digits < 3; ++digits) {
        const auto digit = static_cast<unsigned char>(bytes_[name++]);
        dropped = dropped << 7U | (digit & 0x7fU);
        if (digit < 0x80) {
            break;
        }
        ++dropped;
    }
    const std::size_t end = bytes_.find('\0', name);
    if (end == kNowhere || dropped > last_name.size() || names_.size() > kMaxNamesBytes) {
        return kNowhere;
    }
    Entry entry{static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(name),
                static_cast<std::uint32_t>(end - name)};
    if (version == 4) {
        last_name.erase(last_name.size() - dropped).append(bytes_, name, end - name);
        entry.name = static_cast<std::uint32_t>(names_.size());
        entry.length = static_cast<std::uint32_t>(last_name.size());
        names_ += last_name;
    }
    if ((flags & kStageFlags) == 0 && !(extended && (flags & kIntentToAddFlag) != 0) && entry.length != 0) {
        entries_.push_back(entry);
    }
    return version == 4 ? end + 1 : at + (end - at + 8) / 8 * 8;
}

bool GitIndex::parse() {
    constexpr std::size_t kHeaderBytes = 12;
    if (bytes_.size() < kHeaderBytes || !bytes_.starts_with("DIRC") || number_at(4) < 2 || number_at(4) > 4) {
        return false;
    }
    const std::uint32_t version = number_at(4);
    std::string last_name;
    std::size_t at = kHeaderBytes;
    for (std::uint32_t left = number_at(8); left > 0 && at != kNowhere; --left) {
        at = parse_entry(at, version, last_name);
    }
    return at != kNowhere;
}

void GitIndex::load() {
    if (std::exchange(loaded_, true)) {
        return;
    }
    const std::string path = repository_.own_folder + "/index";
    id_size_ = repository_.id_size();
    written_ns_ = status_of(path).modified_ns;
    bytes_ = content_at(AT_FDCWD, path, S_IFREG, 256 * kMegabyte).value_or("");
    if (!parse()) {
        entries_.clear();
    }
}

const GitIndex::Entry* GitIndex::first_from(std::string_view name) const {
    const auto found = std::partition_point(entries_.begin(), entries_.end(),
                                            [&](const Entry& entry) { return name_in(entry) < name; });
    return found == entries_.end() ? nullptr : &*found;
}

GitIndex::Tracked GitIndex::find(std::string_view path, const FileStatus& status) {
    load();
    const std::string_view name = relative_to(path, repository_.tree);
    const Entry* entry = first_from(name);
    if (entry == nullptr || name_in(*entry) != name) {
        return {};
    }
    const auto time_at = [&](std::size_t field) {
        return number_at(entry->fields + field) * kNanosPerSecond + number_at(entry->fields + field + 4);
    };
    Tracked tracked{.id = {.size = id_size_}};
    std::memcpy(tracked.id.bytes.data(), bytes_.data() + entry->fields + kIdField, id_size_);
    // A file that is no older than the index may have changed again within the same tick.
    tracked.unchanged = time_at(kChangedField) == status.changed_ns && time_at(kModifiedField) == status.modified_ns &&
                        number_at(entry->fields + kInodeField) == static_cast<std::uint32_t>(status.inode) &&
                        number_at(entry->fields + kSizeField) == status.size && status.changed_ns < written_ns_;
    return tracked;
}

bool GitIndex::tracks_under(std::string_view folder) {
    load();
    const std::string prefix = std::string(relative_to(folder, repository_.tree)) + "/";
    const Entry* entry = first_from(prefix);
    return entry != nullptr && name_in(*entry).starts_with(prefix);
}

bool GitIndex::has(const GitId& id) {
    load();
    const auto id_at = [this](std::uint32_t at) { return std::string_view(bytes_).substr(at, id_size_); };
    if (by_id_.empty()) {
        for (const Entry& entry : entries_) {
            by_id_.push_back(entry.fields + static_cast<std::uint32_t>(kIdField));
        }
        std::sort(by_id_.begin(), by_id_.end(),
                  [&id_at](std::uint32_t left, std::uint32_t right) { return id_at(left) < id_at(right); });
    }
    return std::ranges::binary_search(by_id_, crypto::as_text(std::span(id.bytes).first(id.size)), {}, id_at);
}

GitId GitIndex::id_for(std::string_view content) {
    load();
    GitId id{.size = id_size_};
    crypto::hash_as_git_blob(content, std::span(id.bytes).first(id.size));
    return id;
}

GitIndex* GitIndexes::around(std::string_view folder) {
    if (folder.size() <= 1) {
        return nullptr;
    }
    if (const auto known = by_folder_.find(folder); known != by_folder_.end()) {
        return known->second;
    }
    const auto repository = GitRepository::at(std::string(folder));
    GitIndex* index =
        repository ? &by_top_.try_emplace(repository->tree, *repository).first->second : around(parent_of(folder));
    return by_folder_.emplace(folder, index).first->second;
}

}  // namespace aftertrace::history

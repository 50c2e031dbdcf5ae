#include "history/snapshot.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <type_traits>

#include "base/text.h"

namespace aftertrace::history {
namespace {

static_assert(std::has_unique_object_representations_v<SnapshotEntry>);

constexpr std::string_view kSnapshotMagic = "aftertrace snapshot 1\n";

struct FolderHeader {
    std::uint64_t stamp = 0;
    std::uint32_t path_length = 0;
    std::uint32_t entries_length = 0;
};

template <class Plain>
void append_plain(std::string& bytes, const Plain& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Plain>
bool take_plain(std::string_view& bytes, Plain& value) {
    if (bytes.size() < sizeof value) {
        return false;
    }
    std::memcpy(&value, bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
    return true;
}

/// The file is written in pieces, so that it is never in memory twice. Each has its length and a checksum.
struct PieceHeader {
    std::uint64_t length = 0;
    std::uint64_t check = 0;
};

Status write_piece(int file, std::string& piece, const crypto::Key& key) {
    std::string header;
    append_plain(header, PieceHeader{piece.size(), crypto::short_hash(key, piece)});
    RETURN_IF_ERROR(write_all(file, header));
    RETURN_IF_ERROR(write_all(file, piece));
    piece.clear();
    return {};
}

std::optional<std::string_view> take_piece(std::string_view& bytes, const crypto::Key& key) {
    PieceHeader header;
    if (!take_plain(bytes, header) || header.length > bytes.size()) {
        return std::nullopt;
    }
    const std::string_view piece = bytes.substr(0, header.length);
    bytes.remove_prefix(piece.size());
    return crypto::short_hash(key, piece) == header.check ? std::optional(piece) : std::nullopt;
}

}  // namespace

void PackedEntries::next() {
    const bool whole = take_plain(rest_, entry_) && entry_.name_length < rest_.size();
    name_ = whole ? rest_.substr(0, entry_.name_length) : std::string_view();
    rest_.remove_prefix(whole ? name_.size() + 1 : rest_.size());
}

void PackedEntries::append(std::string& bytes, SnapshotEntry entry, std::string_view name) {
    entry.name_length = static_cast<std::uint32_t>(name.size());
    append_plain(bytes, entry);
    bytes.append(name).push_back('\0');
}

Snapshot Snapshot::load(const Directory& folder, const std::string& name, const crypto::Key& key) {
    Snapshot snapshot;
    auto read = folder.read(name);
    std::string_view bytes = snapshot.own(read ? *std::move(read) : "");
    std::string_view first = take_piece(bytes, key).value_or("");
    if (!take_plain(first, snapshot.head) || !first.starts_with(kSnapshotMagic)) {
        return {};
    }
    snapshot.root = first.substr(kSnapshotMagic.size());
    while (auto piece = take_piece(bytes, key)) {
        if (piece->empty()) {
            return snapshot;
        }
        for (FolderHeader header; take_plain(*piece, header);) {
            const std::size_t length = std::size_t{header.path_length} + header.entries_length;
            if (length > piece->size()) {
                return {};
            }
            snapshot.folders_[piece->substr(0, header.path_length)] = {
                header.stamp, piece->substr(header.path_length, header.entries_length)};
            piece->remove_prefix(length);
        }
    }
    return {};
}

Status Snapshot::save(const Directory& folder, const std::string& name, const crypto::Key& key) const {
    constexpr std::size_t kPieceBytes = 128 * 1024;
    const std::string temporary = name + ".new";
    RETURN_IF_ERROR(folder.remove(temporary));
    ASSIGN_OR_RETURN(const Fd file, folder.open_file(temporary, O_WRONLY | O_CREAT | O_EXCL));
    std::string piece;
    append_plain(piece, head);
    RETURN_IF_ERROR(write_piece(file.get(), piece.append(kSnapshotMagic).append(root), key));
    for (const auto& [path, listed] : folders_) {
        if (piece.size() >= kPieceBytes) {
            RETURN_IF_ERROR(write_piece(file.get(), piece, key));
        }
        append_plain(piece, FolderHeader{listed.stamp, static_cast<std::uint32_t>(path.size()),
                                         static_cast<std::uint32_t>(listed.entries.size())});
        piece.append(path).append(listed.entries);
    }
    RETURN_IF_ERROR(write_piece(file.get(), piece, key));
    RETURN_IF_ERROR(write_piece(file.get(), piece, key));  // an empty one ends the file
    // Renaming over a file makes ext4 write the new one out at once.
    RETURN_IF_ERROR(folder.remove(name));
    if (renameat(folder.descriptor(), temporary.c_str(), folder.descriptor(), name.c_str()) != 0) {
        return fail_errno("write", folder.path_of(name));
    }
    return {};
}

const SnapshotFolder* Snapshot::find(std::string_view path) const {
    const auto found = folders_.find(path);
    return found == folders_.end() ? nullptr : &found->second;
}

void Snapshot::set(std::string_view path, SnapshotFolder folder) {
    const auto found = folders_.find(path);
    (found != folders_.end() ? found->second : folders_[own(std::string(path))]) = folder;
}

bool Snapshot::covers(std::string_view path) const {
    for (std::size_t begin = 0;;) {
        const SnapshotFolder* folder = find(path.substr(0, begin == 0 ? 0 : begin - 1));
        if (folder == nullptr) {
            return false;
        }
        const std::size_t end = path.find('/', begin);
        PackedEntries entries(folder->entries);
        while (!entries.at_end() && entries.name() != path.substr(begin, end - begin)) {
            entries.next();
        }
        if (entries.at_end() || !entries.entry().version.is_folder()) {
            return true;
        }
        if (end == kNowhere) {
            return find(path) != nullptr;
        }
        begin = end + 1;
    }
}

}  // namespace aftertrace::history

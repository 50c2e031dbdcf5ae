#include "history/blobs.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/real_path.h"
#include "base/text.h"
#include "history/file_status.h"
#include "redact/marker.h"

namespace aftertrace::history {
namespace {

/// One byte for each block that blobs take. Appending needs no lock, and the file's size is the sum.
constexpr const char* kSizeFile = "size";
constexpr const char* kRemovalFile = "last-removal";
constexpr std::uint64_t kBlockBytes = 4096;
constexpr std::uint64_t kMaxBlobBytes = 2048 * kMegabyte;

/// A zstd frame follows it.
struct BlobHeader {
    std::array<char, 7> magic{'a', 't', 'b', 'l', 'o', 'b', '1'};
    BlobText::Form form = BlobText::Form::Clean;
    ContentId base{};
    std::uint64_t check = 0;
};

std::optional<BlobHeader> blob_header_in(std::string_view bytes) {
    BlobHeader header;
    if (bytes.size() <= sizeof header) {
        return std::nullopt;
    }
    std::memcpy(&header, bytes.data(), sizeof header);
    return header.magic == BlobHeader{}.magic ? std::optional(header) : std::nullopt;
}

std::uint64_t blocks_for(std::uint64_t bytes) {
    return (bytes + kBlockBytes - 1) / kBlockBytes;
}

}  // namespace

BlobText::BlobText(const redact::RedactedText& text)
    : text_(text.text()), form_(contains(text_, redact::kMarkerStart) ? Form::Marked : Form::Clean) {}

std::optional<BlobText> BlobText::if_included(std::string_view bytes, const Settings& settings, std::string_view path,
                                              std::string_view root) {
    return matches_any(settings.include, path, root) ? std::optional(BlobText(bytes, Form::Included)) : std::nullopt;
}

Result<Blobs> Blobs::open(const store::Store& store, IfMissing if_missing) {
    ASSIGN_OR_RETURN(Directory history, store.root().child(kHistoryFolder, if_missing));
    ASSIGN_OR_RETURN(Directory blobs, history.child("blobs", if_missing));
    ASSIGN_OR_RETURN(const crypto::Key key, store.fingerprint_key(IfMissing::Fail));
    return Blobs(std::move(history), std::move(blobs), real_path(store.root().path()), key);
}

ContentId Blobs::id_of(std::string_view bytes) const {
    ContentId id{};
    std::copy_n(crypto::keyed_hash(key_, {"aftertrace file\n", bytes}).begin(), id.size(), id.begin());
    return id;
}

std::uint64_t Blobs::check_of(const ContentId& id, std::string_view text) const {
    return crypto::short_hash(key_, fmt::format("{} {}", to_hex(id), crypto::short_hash(key_, text)));
}

std::optional<BlobInfo> Blobs::info(const ContentId& id) const {
    const auto file = blobs_.open_file(to_hex(id), O_RDONLY);
    const auto header = blob_header_in(file ? read_at(file->get(), 0, sizeof(BlobHeader) + 1).value_or("") : "");
    return header ? std::optional(BlobInfo{id, header->base, header->form}) : std::nullopt;
}

std::optional<BlobInfo> Blobs::use(const ContentId& id) const {
    const auto touch = [this](const ContentId& name) {
        return utimensat(blobs_.descriptor(), to_hex(name).c_str(), nullptr, AT_SYMLINK_NOFOLLOW) == 0;
    };
    const auto found = info(id);
    // The base last, so that it is never dropped before what depends on it.
    return found && touch(id) && (found->base == ContentId{} || touch(found->base)) ? found : std::nullopt;
}

Result<std::string> Blobs::encode(const BlobInfo& info, std::string_view text, std::string_view base) const {
    const BlobHeader header{.form = info.form, .base = info.base, .check = check_of(info.id, text)};
    std::string bytes(sizeof header + ZSTD_compressBound(text.size()), '\0');
    std::memcpy(bytes.data(), &header, sizeof header);
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    // The quickest level forgets what lies a few hundred KB back, which is where a large file's base is.
    const int level = base.size() > 256 * 1024 ? 3 : 1;
    const std::size_t size =
        ZSTD_compress_usingDict(context.get(), bytes.data() + sizeof header, bytes.size() - sizeof header, text.data(),
                                text.size(), base.data(), base.size(), level);
    if (ZSTD_isError(size) != 0) {
        return fail("cannot compress: {}", ZSTD_getErrorName(size));
    }
    bytes.resize(sizeof header + size);
    return bytes;
}

Result<std::string> Blobs::decode(const ContentId& id, bool may_have_base) const {
    ASSIGN_OR_RETURN(const std::string bytes, blobs_.read(to_hex(id)));
    const auto damaged = [&] { return fail("{} is damaged", blobs_.path_of(to_hex(id))); };
    const auto header = blob_header_in(bytes);
    if (!header || (header->base != ContentId{} && !may_have_base)) {
        return damaged();
    }
    std::string base;
    if (header->base != ContentId{}) {
        ASSIGN_OR_RETURN(base, decode(header->base, false));
    }
    const std::string_view frame = std::string_view(bytes).substr(sizeof(BlobHeader));
    const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > kMaxBlobBytes) {
        return damaged();
    }
    std::string text(size, '\0');
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (ZSTD_decompress_usingDict(context.get(), text.data(), text.size(), frame.data(), frame.size(), base.data(),
                                  base.size()) != size ||
        check_of(id, text) != header->check) {
        return damaged();
    }
    return text;
}

Result<std::string> Blobs::read(const ContentId& id) const {
    return decode(id, true);
}

Status Blobs::add(const ContentId& id, const BlobText& text, const ContentId& similar) const {
    const std::string name = to_hex(id);
    std::string bytes;
    const auto like =
        text.text().size() > kBlockBytes && text.form() != BlobText::Form::Included ? info(similar) : std::nullopt;
    // While the lock is taken, a scrub may be changing the base.
    const auto lock = like ? lock_bases(0) : Failure(Error{});
    if (lock && like->form != BlobText::Form::Included) {
        const ContentId& base = like->base == ContentId{} ? like->id : like->base;
        if (const auto base_text = decode(base, false); base_text && base != id) {
            bytes = encode({id, base, text.form()}, text.text(), *base_text).value_or("");
        }
    }
    // A file that has drifted far from its base starts a new one.
    if (bytes.empty() || bytes.size() > std::max(kBlockBytes, text.text().size() / 10)) {
        ASSIGN_OR_RETURN(bytes, encode({id, {}, text.form()}, text.text(), {}));
    }
    if (blobs_.stamp(name).exists() && !use(id)) {
        RETURN_IF_ERROR(blobs_.remove(name));
    }
    RETURN_IF_ERROR(blobs_.create(name, bytes, Durability::Buffered));
    use(id);
    ASSIGN_OR_RETURN(const Fd size, history_.open_file(kSizeFile, O_WRONLY | O_APPEND | O_CREAT));
    return write_all(size.get(), std::string(blocks_for(bytes.size()), '\0'));
}

Status Blobs::replace(const ContentId& id, const BlobText& text) const {
    ASSIGN_OR_RETURN(const std::string bytes, encode({id, {}, text.form()}, text.text(), {}));
    return blobs_.replace(to_hex(id), bytes, Durability::Synced);
}

Status Blobs::remove(const ContentId& id) const {
    return blobs_.remove(to_hex(id));
}

Result<std::vector<BlobFile>> Blobs::list() const {
    ASSIGN_OR_RETURN(const std::vector<std::string> listed, blobs_.list());
    std::vector<BlobFile> files;
    for (const std::string& name : listed) {
        const FileStatus status = status_at(blobs_.descriptor(), name.c_str());
        if (BlobFile file{.bytes = blocks_for(status.size) * kBlockBytes, .used_ns = status.modified_ns};
            from_hex(name, file.id)) {
            files.push_back(file);
        } else if (clock_ns() - status.modified_ns > kMinute * kNanosPerMilli) {
            // Left by a writer that was killed.
            (void)blobs_.remove(name);
        }
    }
    return files;
}

std::uint64_t Blobs::rough_size() const {
    return history_.stamp(kSizeFile).size * kBlockBytes;
}

Status Blobs::note_removal(std::uint64_t bytes_left) const {
    ASSIGN_OR_RETURN(const Fd size, history_.open_file(kSizeFile, O_WRONLY | O_CREAT));
    ASSIGN_OR_RETURN(const Fd removal, history_.open_file(kRemovalFile, O_WRONLY | O_CREAT));
    if (ftruncate(size.get(), static_cast<off_t>(blocks_for(bytes_left))) != 0 ||
        futimens(removal.get(), nullptr) != 0) {
        return fail_errno("write in", history_.path());
    }
    return {};
}

std::int64_t Blobs::last_removal() const {
    return history_.stamp(kRemovalFile).changed_ns;
}

}  // namespace aftertrace::history

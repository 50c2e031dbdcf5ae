#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "history/settings.h"
#include "history/version.h"
#include "redact/redactor.h"
#include "store/store.h"

namespace aftertrace::history {

/// In the store, and in that: blobs/, calls/, projects/, undo/ and git/.
inline constexpr const char* kHistoryFolder = "history";

/// The only thing that a blob can be made of: redacted text, or a file that the user asked to have kept as it is.
class BlobText {
public:
    enum class Form : char { Clean = 'C', Marked = 'M', Included = 'I' };

    explicit BlobText(const redact::RedactedText& text);
    /// Nothing unless `include` names the path.
    static std::optional<BlobText> if_included(std::string_view bytes, const Settings& settings, std::string_view path,
                                               std::string_view root);

    std::string_view text() const { return text_; }
    Form form() const { return form_; }

private:
    BlobText(std::string_view text, Form form) : text_(text), form_(form) {}

    std::string_view text_;
    Form form_;
};

struct BlobInfo {
    ContentId id{};
    ContentId base{};  ///< the whole blob that this one is a difference from; all zero if it is whole itself
    BlobText::Form form = BlobText::Form::Clean;
};

struct BlobFile {
    ContentId id{};
    std::uint64_t bytes = 0;  ///< on the disk
    std::int64_t used_ns = 0;
};

/// Compressed copies of files, each named by its ContentId. Several processes may use them at once.
class Blobs {
public:
    static Result<Blobs> open(const store::Store& store, IfMissing if_missing);

    const Directory& history_folder() const { return history_; }
    /// Through no symlink.
    const std::string& store_path() const { return store_path_; }
    const crypto::Key& key() const { return key_; }
    ContentId id_of(std::string_view bytes) const;

    std::optional<BlobInfo> info(const ContentId& id) const;
    /// The same, and makes the blob the last to be dropped.
    std::optional<BlobInfo> use(const ContentId& id) const;
    /// Checked, so damage is an error.
    Result<std::string> read(const ContentId& id) const;

    /// Leaves a blob that is there already. `similar` names one that it may be stored as a difference from.
    Status add(const ContentId& id, const BlobText& text, const ContentId& similar = {}) const;
    /// Whole and synced. Blobs that are differences from this one must be replaced first, under the lock.
    Status replace(const ContentId& id, const BlobText& text) const;
    Result<FileLock> lock_bases(Millis timeout) const { return FileLock::acquire(blobs_.descriptor(), timeout); }
    Status remove(const ContentId& id) const;

    Result<std::vector<BlobFile>> list() const;
    /// About what list() would add up to, at the cost of one system call.
    std::uint64_t rough_size() const;
    /// After removing blobs: sets the size, and tells snapshots that some of theirs may be gone.
    Status note_removal(std::uint64_t bytes_left) const;
    std::int64_t last_removal() const;

private:
    Blobs(Directory history, Directory blobs, std::string store_path, const crypto::Key& key)
        : history_(std::move(history)), blobs_(std::move(blobs)), store_path_(std::move(store_path)), key_(key) {}

    Result<std::string> encode(const BlobInfo& info, std::string_view text, std::string_view base) const;
    Result<std::string> decode(const ContentId& id, bool may_have_base) const;
    std::uint64_t check_of(const ContentId& id, std::string_view text) const;

    Directory history_;
    Directory blobs_;
    std::string store_path_;
    crypto::Key key_;
};

}  // namespace aftertrace::history

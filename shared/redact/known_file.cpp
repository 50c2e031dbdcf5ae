#include "redact/known_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "redact/alphabet.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

// The file is a header, then a power of two of buckets. A bucket fills from its start. Numbers are little-endian.
constexpr const char* kFileName = "known-secrets";
constexpr const char* kGenerationFile = "known-generation";
constexpr std::string_view kMagic = "known-v1";
constexpr std::size_t kSlotBytes = 16;
constexpr std::size_t kHeaderBytes = 16;
constexpr std::size_t kBucketBytes = 32 * kSlotBytes;
constexpr std::size_t kFewestBuckets = 4;
constexpr std::size_t kMaxBuckets = std::size_t{1} << 17U;
constexpr Millis kTimeout = 2000;

static_assert(sizeof(KnownSecret) == kSlotBytes && std::endian::native == std::endian::little);

template <class T>
T read_raw(std::string_view bytes, std::size_t at) {
    T value{};
    std::memcpy(&value, bytes.data() + at, sizeof value);
    return value;
}

template <class T>
std::string_view raw_bytes(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

bool is_valid(const KnownSecret& secret) {
    return secret.length <= kMaxKnownSecretLength && secret.offset + kAnchorLength <= secret.length;
}

/// 0 unless the header is sound.
std::size_t bucket_count(std::string_view header) {
    if (header.size() < kHeaderBytes || !header.starts_with(kMagic)) {
        return 0;
    }
    const auto count = read_raw<std::uint64_t>(header, kMagic.size());
    return std::has_single_bit(count) && count <= kMaxBuckets ? count : 0;
}

std::size_t bucket_offset(std::uint32_t probe, std::size_t buckets) {
    return kHeaderBytes + (probe & (buckets - 1)) * kBucketBytes;
}

/// Where in the bucket the secret is or can go; npos if the bucket is full.
std::size_t slot_for(std::string_view bucket, const KnownSecret& secret) {
    for (std::size_t at = 0; at + kSlotBytes <= bucket.size(); at += kSlotBytes) {
        const auto held = read_raw<KnownSecret>(bucket, at);
        if (held == secret || !is_valid(held)) {
            return at;
        }
    }
    return kNowhere;
}

/// The smallest table that holds them all. At the largest size, a full bucket forgets one secret for each new one.
std::string build_table(std::span<const KnownSecret> secrets, std::size_t buckets) {
    std::string table = std::string(kMagic).append(raw_bytes(std::uint64_t{buckets}));
    table.resize(kHeaderBytes + buckets * kBucketBytes);
    for (const KnownSecret& secret : secrets) {
        const std::size_t bucket = bucket_offset(secret.probe, buckets);
        std::size_t slot = slot_for(slice(table, bucket, bucket + kBucketBytes), secret);
        if (slot == kNowhere && buckets < kMaxBuckets) {
            return build_table(secrets, 2 * buckets);
        }
        slot = slot == kNowhere ? secret.digest * kSlotBytes % kBucketBytes : slot;
        table.replace(bucket + slot, kSlotBytes, raw_bytes(secret));
    }
    return table;
}

/// Keeps every sound slot of the old file, even if its header or its end is lost.
Status rebuild(const Directory& store, int file, std::span<const KnownSecret> added) {
    ASSIGN_OR_RETURN(
        const std::string old,
        read_at(file, 0, std::min<std::uint64_t>(stamp_of(file).size, kHeaderBytes + kMaxBuckets * kBucketBytes)));
    std::vector<KnownSecret> secrets;
    for (std::size_t at = kHeaderBytes; at + kSlotBytes <= old.size(); at += kSlotBytes) {
        if (const auto secret = read_raw<KnownSecret>(old, at); is_valid(secret)) {
            secrets.push_back(secret);
        }
    }
    secrets.insert(secrets.end(), added.begin(), added.end());
    const std::size_t buckets = std::clamp(std::bit_ceil(secrets.size() / 16), kFewestBuckets, kMaxBuckets);
    return store.replace(kFileName, build_table(secrets, buckets), Durability::Buffered);
}

/// `file` must be locked.
Status insert(const Directory& store, int file, std::span<const KnownSecret> secrets) {
    ASSIGN_OR_RETURN(const std::string header, read_at(file, 0, kHeaderBytes));
    const std::size_t buckets = bucket_count(header);
    if (buckets == 0 || secrets.size() > 4 * buckets) {
        return rebuild(store, file, secrets);
    }
    for (const KnownSecret& secret : secrets) {
        const std::size_t offset = bucket_offset(secret.probe, buckets);
        ASSIGN_OR_RETURN(const std::string bucket, read_at(file, offset, kBucketBytes));
        const std::size_t slot = slot_for(bucket, secret);
        if (slot == kNowhere) {
            return rebuild(store, file, secrets);
        }
        if (pwrite(file, &secret, kSlotBytes, static_cast<off_t>(offset + slot)) != kSlotBytes) {
            return fail_errno("write", store.path_of(kFileName));
        }
    }
    return {};
}

}  // namespace

std::uint64_t generation(const Directory& store) {
    return store.stamp(kGenerationFile).size + (store.stamp(kFileName).exists() ? 1 : 0);
}

Status advance_generation(const Directory& store) {
    ASSIGN_OR_RETURN(const Fd file, store.open_file(kGenerationFile, O_WRONLY | O_APPEND | O_CREAT));
    return write_all(file.get(), ".");
}

Status check_known_file(const Directory& store) {
    if (!store.stamp(kFileName).exists()) {
        return {};
    }
    ASSIGN_OR_RETURN(const Fd file, store.open_file(kFileName, O_RDWR));
    ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(file.get(), kTimeout));
    ASSIGN_OR_RETURN(const std::string header, read_at(file.get(), 0, kHeaderBytes));
    if (const std::size_t buckets = bucket_count(header);
        buckets == 0 || stamp_of(file.get()).size != kHeaderBytes + buckets * kBucketBytes) {
        return fail("{} is damaged", store.path_of(kFileName));
    }
    return {};
}

void KnownFile::open_if_changed() {
    if (is_current_ || store_ == nullptr) {
        return;
    }
    is_current_ = true;
    const FileStamp stamp = store_->stamp(kFileName);
    if (stamp == settled_stamp_) {
        return;
    }
    // Two writes within one tick of the clock leave the same stamp, so only an older one vouches for a copy in memory.
    constexpr Millis kMaxTick = 20;
    settled_stamp_ = now() - stamp.changed_ns / 1'000'000 > kMaxTick ? std::optional(stamp) : std::nullopt;
    content_.clear();
    reads_ = 0;
    if (stamp.inode == stamp_.inode && buckets_ != 0) {
        return;
    }
    stamp_ = stamp;
    buckets_ = 0;
    if (auto file = stamp.exists() ? store_->open_file(kFileName, O_RDONLY) : Result<Fd>(); file && *file) {
        file_ = *std::move(file);
        buckets_ = bucket_count(read_at(file_.get(), 0, kHeaderBytes).value_or(""));
        // If only the header is damaged, the size tells the same.
        if (const std::size_t fit = stamp.size / kBucketBytes; buckets_ == 0 && std::has_single_bit(fit)) {
            buckets_ = std::min(fit, kMaxBuckets);
        }
    }
}

bool KnownFile::is_empty() {
    open_if_changed();
    return buckets_ == 0;
}

void KnownFile::find(std::uint32_t probe, std::vector<KnownSecret>& found) {
    if (is_empty()) {
        return;
    }
    if (++reads_ == buckets_) {
        content_ = read_at(file_.get(), 0, kHeaderBytes + buckets_ * kBucketBytes).value_or("");
    }
    const std::size_t offset = bucket_offset(probe, buckets_);
    const std::string read = content_.empty() ? read_at(file_.get(), offset, kBucketBytes).value_or("") : "";
    const std::string_view bucket = content_.empty() ? read : slice(content_, offset, offset + kBucketBytes);
    for (std::size_t at = 0; at + kSlotBytes <= bucket.size(); at += kSlotBytes) {
        const auto secret = read_raw<KnownSecret>(bucket, at);
        if (secret == KnownSecret{}) {
            break;
        }
        if (secret.probe == probe && is_valid(secret)) {
            found.push_back(secret);
        }
    }
}

Status KnownFile::add(std::span<const KnownSecret> secrets) {
    if (store_ == nullptr || secrets.empty()) {
        return {};
    }
    refresh();
    // Whoever held the lock may have put a larger file in this one's place.
    constexpr int kAttempts = 64;
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
        ASSIGN_OR_RETURN(const Fd file, store_->open_file(kFileName, O_RDWR | O_CREAT));
        ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(file.get(), kTimeout));
        if (stamp_of(file.get()).inode == store_->stamp(kFileName).inode) {
            return insert(*store_, file.get(), secrets);
        }
    }
    return fail("cannot lock {}: it keeps being replaced", store_->path_of(kFileName));
}

}  // namespace aftertrace::redact

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/directory.h"

namespace aftertrace::redact {

/// What is kept of a secret: enough to recognise it, and only through keyed hashes.
struct KnownSecret {
    std::uint32_t probe = 0;   ///< a short hash of one of its anchors
    std::uint16_t offset = 0;  ///< of that anchor
    std::uint16_t length = 0;
    std::uint64_t digest = 0;  ///< of the whole secret

    bool operator==(const KnownSecret&) const = default;
};

inline constexpr std::size_t kMaxKnownSecretLength = 4096;

/// The store's `known-secrets`: a hash table on disk, so that a look-up reads one bucket however many there are.
/// Readers take no lock. A slot that was torn matches nothing, and costs only the secret it was to hold.
class KnownFile {
public:
    /// `store` may be null.
    explicit KnownFile(const Directory* store) : store_(store) {}

    bool is_empty();

    /// Appends the secrets with this probe.
    void find(std::uint32_t probe, std::vector<KnownSecret>& found);

    Status add(std::span<const KnownSecret> secrets);

    /// The next look-up sees what other processes have added since.
    void refresh() { is_current_ = false; }

private:
    void open_if_changed();

    const Directory* store_;
    bool is_current_ = false;
    Fd file_;
    FileStamp stamp_;
    std::optional<FileStamp> settled_stamp_;
    std::size_t buckets_ = 0;
    std::size_t reads_ = 0;
    std::string content_;  ///< the whole file, once there were enough look-ups to repay reading it
};

/// Grows whenever any process has saved a secret. It is 0 while none is known.
std::uint64_t generation(const Directory& store);
Status advance_generation(const Directory& store);

/// An error if the store's `known-secrets` is there, but is damaged or cannot be written.
Status check_known_file(const Directory& store);

}  // namespace aftertrace::redact

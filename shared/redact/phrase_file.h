#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/directory.h"

namespace aftertrace::redact {

/// What is kept of a secret that someone wrote, such as a passphrase. It has no anchor, so it is tried at each word.
struct KnownPhrase {
    std::uint32_t probe = 0;  ///< a few bits of a hash of its start
    std::uint32_t length = 0;
    std::uint64_t digest = 0;

    bool operator==(const KnownPhrase&) const = default;
};

inline constexpr unsigned kPhraseProbeBits = 12;

/// The store's `known-phrases`: a list that only grows. There are few, so it is read whole.
class PhraseFile {
public:
    /// `store` may be null.
    explicit PhraseFile(const Directory* store) : store_(store) {}

    /// With those not yet saved.
    std::span<const KnownPhrase> all();
    /// Quick, once all() was called.
    bool has_probe(std::uint32_t probe) const { return probes_[probe]; }

    /// Returns whether it is new.
    bool add(const KnownPhrase& phrase);
    bool has_unsaved() const { return !unsaved_.empty(); }
    Status save();

    /// The next look-up sees what other processes have added since.
    void refresh() { is_current_ = false; }

private:
    void list(const KnownPhrase& phrase);

    const Directory* store_;
    bool is_current_ = false;
    FileStamp stamp_;
    std::vector<KnownPhrase> phrases_;
    std::vector<KnownPhrase> unsaved_;
    std::bitset<std::size_t{1} << kPhraseProbeBits> probes_;
};

}  // namespace aftertrace::redact

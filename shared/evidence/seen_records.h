#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "record/chain.h"

namespace aftertrace::evidence {

/// The records that a log has shown so far, in four bytes each. That is enough to word a fault and to place it; whether
/// there is one is decided by whole hashes.
class SeenRecords {
public:
    /// In any order, but each number only once.
    void add(std::uint64_t seq, const crypto::Digest& hash);

    bool has(std::uint64_t seq) const { return tag_at(seq).has_value(); }
    bool has(std::uint64_t seq, const crypto::Digest& hash) const { return tag_at(seq) == tag_of(hash); }

    /// The first number after one that is missing.
    std::optional<std::uint64_t> next_after(std::uint64_t missing) const;

private:
    using Tag = std::uint32_t;

    Tag tag_of(const crypto::Digest& hash) const;
    std::optional<Tag> tag_at(std::uint64_t seq) const;

    /// Random, so that nobody can forge a record to share another's tag.
    crypto::Key key_ = crypto::random_bytes<sizeof(crypto::Key)>();
    /// Stretches of consecutive records, by their first number, highest first. A sound log is one stretch.
    std::map<std::uint64_t, std::vector<Tag>, std::greater<>> stretches_;
};

}  // namespace aftertrace::evidence

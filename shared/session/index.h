#pragma once

#include <cstdint>
#include <string_view>

#include "base/shared_vector.h"

namespace aftertrace::session {

using Index = std::uint32_t;
inline constexpr Index kNone = UINT32_MAX;

/// The same in every process, because it is cached.
std::uint64_t hash_id(std::string_view id);

/// Finds rows by the hash of their id. Unlike a std::unordered_map it is cheap to snapshot and to cache.
struct IdIndex {
    /// Apart, since a struct of the two would be a quarter padding.
    SharedVector<std::uint64_t> hashes;
    SharedVector<Index> rows;  ///< kNone in a free slot
    std::uint64_t used = 0;

    Index find(std::string_view id) const;
    /// The id must not be there yet.
    void add(std::string_view id, Index row);
};

}  // namespace aftertrace::session

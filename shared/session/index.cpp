#include "session/index.h"

#include "crypto/hash.h"

namespace aftertrace::session {
namespace {

/// Where the hash is, or the free slot where it belongs. The table's size is a power of two, and it is never full.
std::size_t slot_for(const IdIndex& index, std::uint64_t hash) {
    const std::size_t mask = index.rows.size() - 1;
    std::size_t slot = hash & mask;
    while (index.rows[slot] != kNone && index.hashes[slot] != hash) {
        slot = (slot + 1) & mask;
    }
    return slot;
}

void fill_slot(IdIndex& index, std::uint64_t hash, Index row) {
    const std::size_t slot = slot_for(index, hash);
    index.hashes.edit(slot) = hash;
    index.rows.edit(slot) = row;
}

}  // namespace

std::uint64_t hash_id(std::string_view id) {
    return crypto::short_hash({}, id);
}

Index IdIndex::find(std::string_view id) const {
    return rows.empty() ? kNone : rows[slot_for(*this, hash_id(id))];
}

void IdIndex::add(std::string_view id, Index row) {
    if (4 * ++used > 3 * rows.size()) {
        IdIndex larger{.used = used};
        for (std::size_t count = rows.empty() ? 8 : 2 * rows.size(); count > 0; --count) {
            larger.hashes.push_back(0);
            larger.rows.push_back(kNone);
        }
        for (std::size_t slot = 0; slot < rows.size(); ++slot) {
            if (rows[slot] != kNone) {
                fill_slot(larger, hashes[slot], rows[slot]);
            }
        }
        *this = std::move(larger);
    }
    fill_slot(*this, hash_id(id), row);
}

}  // namespace aftertrace::session

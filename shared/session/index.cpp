#include "session/index.h"

#include "crypto/hash.h"

namespace aftertrace::session {
namespace {

/// Where the hash is, or the free slot where it belongs. The table's size is a power of two, and it is never full.
std::size_t slot_for(const SharedVector<IdIndex::Slot>& slots, std::uint64_t hash) {
    const std::size_t mask = slots.size() - 1;
    std::size_t slot = hash & mask;
    while (slots[slot].row != kNone && slots[slot].hash != hash) {
        slot = (slot + 1) & mask;
    }
    return slot;
}

}  // namespace

std::uint64_t hash_id(std::string_view id) {
    return crypto::short_hash({}, id);
}

Index IdIndex::find(std::string_view id) const {
    return slots.empty() ? kNone : slots[slot_for(slots, hash_id(id))].row;
}

void IdIndex::add(std::string_view id, Index row) {
    if (4 * ++used > 3 * slots.size()) {
        SharedVector<Slot> larger;
        for (std::size_t count = slots.empty() ? 8 : 2 * slots.size(); count > 0; --count) {
            larger.push_back({});
        }
        for (const Slot& slot : slots) {
            if (slot.row != kNone) {
                larger.edit(slot_for(larger, slot.hash)) = slot;
            }
        }
        slots = std::move(larger);
    }
    const std::uint64_t hash = hash_id(id);
    slots.edit(slot_for(slots, hash)) = {hash, row};
}

}  // namespace aftertrace::session

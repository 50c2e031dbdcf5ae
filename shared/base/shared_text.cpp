#include "base/shared_text.h"

#include <functional>
#include <new>
#include <vector>

namespace aftertrace {

SharedText::SharedText(std::string_view text) {
    if (!text.empty()) {
        header_ = new (operator new(sizeof(Header) + text.size())) Header{1, static_cast<std::uint32_t>(text.size())};
        text.copy(reinterpret_cast<char*>(header_ + 1), text.size());
    }
}

SharedText SharedText::pooled(std::string_view text) {
    // One text to a slot, so the pool neither grows nor needs a lock.
    constexpr std::size_t kSlots = 8192;
    thread_local std::vector<SharedText> pool(kSlots);
    SharedText& slot = pool[std::hash<std::string_view>()(text) % kSlots];
    if (slot != text) {
        slot = text;
    }
    return slot;
}

void SharedText::release() noexcept {
    if (header_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
        operator delete(header_);
    }
}

}  // namespace aftertrace

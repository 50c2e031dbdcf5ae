#pragma once

#include <atomic>
#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace aftertrace {

/// Text that never changes, in a quarter of a std::string's room. Its copies share their bytes, on any thread.
class SharedText {
public:
    SharedText() = default;
    // Implicit, so that it stands wherever a string would.
    SharedText(std::string_view text);
    SharedText(const std::string& text) : SharedText(std::string_view(text)) {}
    SharedText(const char* text) : SharedText(std::string_view(text)) {}
    operator std::string_view() const { return view(); }

    /// Shares the bytes of an equal text, if this thread pooled one lately. A session names the same few tools, files
    /// and commands over and over.
    static SharedText pooled(std::string_view text);

    SharedText(const SharedText& other) noexcept : header_(other.header_) {
        if (header_ != nullptr) {
            header_->owners.fetch_add(1, std::memory_order_relaxed);
        }
    }
    SharedText(SharedText&& other) noexcept : header_(std::exchange(other.header_, nullptr)) {}
    SharedText& operator=(SharedText other) noexcept {
        std::swap(header_, other.header_);
        return *this;
    }
    ~SharedText() {
        if (header_ != nullptr) {
            release();
        }
    }

    std::string_view view() const {
        return empty() ? "" : std::string_view(reinterpret_cast<const char*>(header_ + 1), header_->size);
    }
    std::string str() const { return std::string(view()); }
    bool empty() const { return header_ == nullptr; }
    bool has_copies() const { return !empty() && header_->owners.load(std::memory_order_relaxed) > 1; }
    friend std::string_view format_as(const SharedText& text) { return text.view(); }

    template <std::convertible_to<std::string_view> Text>
    bool operator==(const Text& other) const {
        return view() == std::string_view(other);
    }
    template <std::convertible_to<std::string_view> Text>
    std::strong_ordering operator<=>(const Text& other) const {
        return view() <=> std::string_view(other);
    }

private:
    /// The bytes follow it.
    struct Header {
        std::atomic<std::uint32_t> owners;
        std::uint32_t size;
    };

    void release() noexcept;

    Header* header_ = nullptr;
};

}  // namespace aftertrace

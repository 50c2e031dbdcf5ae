#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace aftertrace {

/// A vector whose copies share storage until one is edited. A worker can hand a snapshot of a million rows to another
/// thread after every append, and pay only for the block that it changed.
template <class T>
class SharedVector {
public:
    using value_type = T;

    class Iterator {
    public:
        Iterator(const SharedVector* owner, std::size_t index) : owner_(owner), index_(index) {}
        const T& operator*() const { return (*owner_)[index_]; }
        Iterator& operator++() {
            ++index_;
            return *this;
        }
        bool operator==(const Iterator&) const = default;

    private:
        const SharedVector* owner_;
        std::size_t index_;
    };

    std::size_t size() const { return blocks_.empty() ? 0 : (blocks_.size() - 1) * kBlock + blocks_.back()->size(); }
    bool empty() const { return blocks_.empty(); }
    const T& operator[](std::size_t index) const { return (*blocks_[index / kBlock])[index % kBlock]; }
    const T& back() const { return blocks_.back()->back(); }
    Iterator begin() const { return {this, 0}; }
    Iterator end() const { return {this, size()}; }

    /// The reference holds until the next push_back or copy.
    T& edit(std::size_t index) { return own(index / kBlock)[index % kBlock]; }

    void push_back(T item) {
        if (blocks_.empty() || blocks_.back()->size() == kBlock) {
            blocks_.push_back(std::make_shared<Block>());
        }
        own(blocks_.size() - 1).push_back(std::move(item));
    }

    /// Adds default items, up to `most`, for the caller to fill in. The last block must be full.
    std::span<T> add_block(std::size_t most) {
        return *blocks_.emplace_back(std::make_shared<Block>(std::min(most, kBlock)));
    }

    void pop_back() {
        own(blocks_.size() - 1).pop_back();
        if (blocks_.back()->empty()) {
            blocks_.pop_back();
        }
    }

private:
    using Block = std::vector<T>;
    static constexpr std::size_t kBlock = 512;

    Block& own(std::size_t block) {
        if (blocks_[block].use_count() > 1) {
            blocks_[block] = std::make_shared<Block>(*blocks_[block]);
        }
        return *blocks_[block];
    }

    std::vector<std::shared_ptr<Block>> blocks_;
};

}  // namespace aftertrace

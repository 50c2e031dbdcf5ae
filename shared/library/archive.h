#pragma once

#include <bit>
#include <boost/pfr/core.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "base/directory.h"
#include "base/rare.h"
#include "base/shared_text.h"
#include "base/shared_vector.h"

// The binary form of the caches. It walks any aggregate field by field, so a new field needs no code here. That ties
// the form to one build, which is why a cache's key includes source_digest().
namespace aftertrace::library {

enum class Packing : bool { Plain, Compressed };

class ArchiveWriter {
public:
    ArchiveWriter(int descriptor, Packing packing) : descriptor_(descriptor), packing_(packing) {}

    template <class T>
    void put(const T& value) {
        if constexpr (std::is_same_v<T, std::string>) {
            put_number(value.size());
            put_bytes(value);
        } else if constexpr (std::is_same_v<T, double>) {
            put_number(std::bit_cast<std::uint64_t>(value));
        } else if constexpr (std::is_same_v<T, std::uint32_t>) {
            put_number(value + 1U);  // kNone, the commonest index, takes one byte
        } else if constexpr (std::is_scalar_v<T>) {
            put_number(static_cast<std::uint64_t>(value));
        } else if constexpr (std::is_aggregate_v<T>) {
            boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
        } else {
            put_number(value.size());
            for (const auto& item : value) {
                put(item);
            }
        }
    }

    /// Texts that share their bytes are written once, and share them again when read.
    void put(const SharedText& text);

    template <class T>
    void put(const Rare<T>& rare) {
        put(rare.is_set());
        if (rare.is_set()) {
            put(*rare);
        }
    }

    Status finish();

private:
    void put_number(std::uint64_t number);
    void put_bytes(std::string_view bytes);
    void flush_block();

    int descriptor_;
    Packing packing_;
    std::string block_;
    Status status_;
    std::unordered_map<const char*, std::uint64_t> shared_texts_;  ///< each one's number
};

/// Past any damage it yields zeroes, and is_sound() turns false.
class ArchiveReader {
public:
    ArchiveReader(int descriptor, Packing packing) : descriptor_(descriptor), packing_(packing) {}

    // Inline by force: a session has tens of thousands of fields, most of one byte, and a call costs more than that.
    template <class T>
    requires(std::is_scalar_v<T> || std::is_same_v<T, std::string>) [[gnu::always_inline]] void get(T& value) {
        if constexpr (std::is_same_v<T, std::string>) {
            if (const std::uint64_t length = get_number(); length > 0 || !value.empty()) {
                get_bytes(length, value);
            }
        } else if constexpr (std::is_same_v<T, double>) {
            value = std::bit_cast<double>(get_number());
        } else if constexpr (std::is_same_v<T, std::uint32_t>) {
            value = static_cast<T>(get_number() - 1);
        } else {
            value = static_cast<T>(get_number());
        }
    }

    void get(SharedText& text);

    template <class T>
    void get(SharedVector<T>& items) {
        for (const std::uint64_t count = get_number(); items.size() < count && sound_;) {
            for (T& item : items.add_block(count - items.size())) {
                get(item);
            }
        }
    }

    template <class T>
    void get(Rare<T>& rare) {
        if (get_number() != 0) {
            get(rare.edit());
        }
    }

    template <class T>
    void get(T& value) {
        if constexpr (std::is_aggregate_v<T>) {
            boost::pfr::for_each_field(
                value, [this](auto& field) __attribute__((always_inline)) { this->get(field); });
        } else {
            for (std::uint64_t left = get_number(); left > 0 && sound_; --left) {
                typename T::value_type item{};
                get(item);
                value.push_back(std::move(item));
            }
        }
    }

    bool is_sound() const { return sound_; }

private:
    [[gnu::always_inline]] std::uint64_t get_number() {
        if (rest_.empty() || static_cast<unsigned char>(rest_[0]) >= 0x80) {
            return get_long_number();
        }
        const auto number = static_cast<unsigned char>(rest_[0]);
        rest_.remove_prefix(1);
        return number;
    }

    std::uint64_t get_long_number();
    void get_bytes(std::uint64_t length, std::string& bytes);
    bool next_block();

    int descriptor_;
    Packing packing_;
    std::uint64_t offset_ = 0;
    std::string block_;
    std::string_view rest_;
    bool sound_ = true;
    std::vector<SharedText> shared_texts_;
};

}  // namespace aftertrace::library

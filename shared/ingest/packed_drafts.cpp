#include "ingest/packed_drafts.h"

#include <boost/pfr/core.hpp>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>

#include "base/compression.h"

namespace aftertrace::ingest {
namespace {

using ValueType = json::Value::Type;

/// Parsing JSON again would take several times as long as reading this.
struct Packer {
    std::string& bytes;

    void put(std::string_view text) {
        put(static_cast<std::uint32_t>(text.size()));
        bytes += text;
    }
    void put(const std::string& text) { put(std::string_view(text)); }

    void put(const json::Value& value) {
        put(value.type());
        if (value.is_array()) {
            put(value.items());
        } else if (value.is_object()) {
            put(value.members());
        } else if (value.is_string() || value.is_number()) {
            put(value.is_string() ? value.string() : value.spelling());
        } else if (value.is_bool()) {
            put(value.is_true());
        }
    }

    template <class Item>
    void put(const std::vector<Item>& items) {
        put(static_cast<std::uint32_t>(items.size()));
        for (const Item& item : items) {
            put(item);
        }
    }

    template <class T>
    void put(const T& value) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else {
            boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
        }
    }
};

/// The bytes never left this process, so they are trusted.
struct Unpacker {
    const char* next;

    template <class T>
    T take() {
        T value{};
        get(value);
        return value;
    }

    void get(std::string& text) {
        const auto size = take<std::uint32_t>();
        text.assign(next, size);
        next += size;
    }

    void get(json::Value& value) {
        const auto type = take<ValueType>();
        if (type == ValueType::List) {
            get(value.edit_items());
        } else if (type == ValueType::Map) {
            get(value.edit_members());
        } else if (type == ValueType::String) {
            get(value.edit_string());
        } else if (type == ValueType::Number) {
            value = json::Value::spelt_number(take<std::string>());
        } else if (type == ValueType::Bool) {
            value = take<bool>();
        }
    }

    template <class Item>
    void get(std::vector<Item>& items) {
        items.resize(take<std::uint32_t>());
        for (Item& item : items) {
            get(item);
        }
    }

    template <class T>
    void get(T& value) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            std::memcpy(static_cast<void*>(&value), next, sizeof value);
            next += sizeof value;
        } else {
            boost::pfr::for_each_field(value, [this](auto& field) { this->get(field); });
        }
    }
};

}  // namespace

void PackedDrafts::add(const record::Draft& draft) {
    Packer{bytes_}.put(draft);
    ++count_;
}

std::size_t PackedDrafts::close() {
    compressed(bytes_, Effort::Quickest).swap(bytes_);
    return bytes_.size();
}

std::vector<record::Draft> PackedDrafts::unpack() const {
    const std::optional<std::string> bytes = decompressed(bytes_, SIZE_MAX);
    if (!bytes) {
        throw std::bad_alloc();
    }
    std::vector<record::Draft> drafts(count_);
    Unpacker unpacker{bytes->data()};
    for (record::Draft& draft : drafts) {
        unpacker.get(draft);
    }
    return drafts;
}

}  // namespace aftertrace::ingest

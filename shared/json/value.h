#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::json {

class Value;
struct Member;
using Array = std::vector<Value>;
/// Members stay in the order in which they were read or set.
using Object = std::vector<Member>;

/// A JSON value. Reading never fails: a missing member is null, and the wrong type reads as empty or zero.
/// A number keeps its spelling, so rewriting a file does not change it.
///
///     json::Value call = json::Object{{"tool", "Bash"}, {"exit", 1}};
///     std::string_view command = payload["tool_input"]["command"].string();
class Value {
public:
    enum class Type : std::uint8_t { Null, Bool, Number, String, List, Map };

    // Implicit, so that literals can be written in place.
    Value() noexcept : type_(Type::Null), truth_(false) {}
    Value(std::nullptr_t) noexcept : Value() {}
    template <std::same_as<bool> Bool>
    Value(Bool truth) noexcept : type_(Type::Bool), truth_(truth) {}
    template <std::integral Integer>
    requires(!std::same_as<Integer, bool>) Value(Integer number) : Value(spelt_number(std::to_string(number))) {}
    Value(double number);  ///< null unless finite
    Value(const char* text);
    Value(std::string_view text);
    Value(std::string text) noexcept;
    Value(Array items) noexcept;
    Value(Object members) noexcept;
    template <class T>
    Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(Value other) noexcept;
    ~Value();

    /// `spelling` must be a JSON number.
    static Value spelt_number(std::string spelling);

    Type type() const { return type_; }
    bool is_null() const { return type_ == Type::Null; }
    bool is_bool() const { return type_ == Type::Bool; }
    bool is_number() const { return type_ == Type::Number; }
    bool is_string() const { return type_ == Type::String; }
    bool is_array() const { return type_ == Type::List; }
    bool is_object() const { return type_ == Type::Map; }

    bool is_true() const { return is_bool() && truth_; }
    bool is_false() const { return is_bool() && !truth_; }
    std::int64_t integer() const;
    double number() const;
    std::string_view spelling() const { return is_number() ? text_ : std::string_view(); }
    std::string_view string() const { return is_string() ? text_ : std::string_view(); }
    const Array& items() const;
    const Object& members() const;

    /// Of repeated keys the last counts, as in JavaScript.
    const Value& operator[](std::string_view key) const;
    const Value* find(std::string_view key) const;
    Value* find(std::string_view key);
    bool has(std::string_view key) const { return find(key) != nullptr; }

    // Each of these first turns a value of another type into an empty one of its own.
    std::string& edit_string();
    Array& edit_items();
    Object& edit_members();
    /// Replaces the member in place, or adds it at the end.
    Value& set(std::string_view key, Value value);

    /// Removes the member and returns it, or null.
    Value take(std::string_view key);

    bool operator==(const Value& other) const;

private:
    void adopt(Value&& other) noexcept;
    void destroy() noexcept;

    // A hand-made union, because nearly every file includes this one and std::variant is slow to compile.
    Type type_;
    union {
        bool truth_;
        std::string text_;
        Array items_;
        Object members_;
    };
};

struct Member {
    std::string key;
    Value value;

    bool operator==(const Member&) const = default;
};

/// An array of `convert(item)` for each item.
template <class Items, class Convert>
Array array_of(const Items& items, Convert convert) {
    Array array;
    array.reserve(items.size());
    for (const auto& item : items) {
        array.emplace_back(convert(item));
    }
    return array;
}

template <class Items>
Array array_of(const Items& items) {
    return array_of(items, [](const auto& item) { return Value(item); });
}

}  // namespace aftertrace::json

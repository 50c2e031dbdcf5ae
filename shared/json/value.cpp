#include "json/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <utility>

#include "base/text.h"

namespace aftertrace::json {
namespace {

std::string shortest_spelling(double number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace

Value::Value(double number) : Value(std::isfinite(number) ? spelt_number(shortest_spelling(number)) : Value()) {}
Value::Value(const char* text) : type_(Type::String), text_(text) {}
Value::Value(std::string_view text) : type_(Type::String), text_(text) {}
Value::Value(std::string text) noexcept : type_(Type::String), text_(std::move(text)) {}
Value::Value(Array items) noexcept : type_(Type::List), items_(std::move(items)) {}
Value::Value(Object members) noexcept : type_(Type::Map), members_(std::move(members)) {}

Value::Value(const Value& other) : type_(other.type_), truth_(other.is_true()) {
    if (is_string() || is_number()) {
        std::construct_at(&text_, other.text_);
    } else if (is_array()) {
        std::construct_at(&items_, other.items_);
    } else if (is_object()) {
        std::construct_at(&members_, other.members_);
    }
}

Value::Value(Value&& other) noexcept : Value() {
    adopt(std::move(other));
}

Value& Value::operator=(Value other) noexcept {
    destroy();
    adopt(std::move(other));
    return *this;
}

Value::~Value() {
    destroy();
}

void Value::adopt(Value&& other) noexcept {
    type_ = other.type_;
    if (is_string() || is_number()) {
        std::construct_at(&text_, std::move(other.text_));
    } else if (is_array()) {
        std::construct_at(&items_, std::move(other.items_));
    } else if (is_object()) {
        std::construct_at(&members_, std::move(other.members_));
    } else {
        truth_ = other.truth_;
    }
}

void Value::destroy() noexcept {
    if (is_string() || is_number()) {
        std::destroy_at(&text_);
    } else if (is_array()) {
        std::destroy_at(&items_);
    } else if (is_object()) {
        std::destroy_at(&members_);
    }
}

Value Value::spelt_number(std::string spelling) {
    Value number(std::move(spelling));
    number.type_ = Type::Number;
    return number;
}

std::int64_t Value::integer() const {
    if (const auto whole = parse_integer(spelling())) {
        return *whole;
    }
    constexpr double kLimit = 9e18;
    return static_cast<std::int64_t>(std::clamp(number(), -kLimit, kLimit));
}

double Value::number() const {
    return is_number() ? parse_number(text_).value_or(0) : 0;
}

const Array& Value::items() const {
    static const Array none;
    return is_array() ? items_ : none;
}

const Object& Value::members() const {
    static const Object none;
    return is_object() ? members_ : none;
}

const Value& Value::operator[](std::string_view key) const {
    static const Value null;
    const Value* found = find(key);
    return found != nullptr ? *found : null;
}

const Value* Value::find(std::string_view key) const {
    if (!is_object()) {
        return nullptr;
    }
    for (std::size_t index = members_.size(); index-- > 0;) {
        // The first letter settles most comparisons without a call to memcmp.
        const std::string& name = members_[index].key;
        if (name.size() == key.size() && (key.empty() || (name[0] == key[0] && name == key))) {
            return &members_[index].value;
        }
    }
    return nullptr;
}

Value* Value::find(std::string_view key) {
    return const_cast<Value*>(std::as_const(*this).find(key));
}

std::string& Value::edit_string() {
    if (!is_string()) {
        *this = std::string();
    }
    return text_;
}

Array& Value::edit_items() {
    if (!is_array()) {
        *this = Array();
    }
    return items_;
}

Object& Value::edit_members() {
    if (!is_object()) {
        *this = Object();
    }
    return members_;
}

Value& Value::set(std::string_view key, Value value) {
    if (Value* existing = find(key)) {
        return *existing = std::move(value);
    }
    edit_members().push_back({std::string(key), std::move(value)});
    return members_.back().value;
}

Value Value::take(std::string_view key) {
    Value* existing = find(key);
    if (existing == nullptr) {
        return {};
    }
    Value taken = std::move(*existing);
    std::erase_if(members_, [key](const Member& member) { return member.key == key; });
    return taken;
}

bool Value::operator==(const Value& other) const {
    return type_ == other.type_ && is_true() == other.is_true() && spelling() == other.spelling() &&
           string() == other.string() && (!is_array() || items_ == other.items_) &&
           (!is_object() || members_ == other.members_);
}

}  // namespace aftertrace::json

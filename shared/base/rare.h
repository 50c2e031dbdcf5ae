#pragma once

#include <memory>

namespace aftertrace {

/// A value that is nearly always its default, and then takes only a pointer's room.
template <class T>
class Rare {
public:
    Rare() = default;
    Rare(const Rare& other) : value_(other.is_set() ? std::make_unique<T>(*other) : nullptr) {}
    Rare(Rare&&) noexcept = default;
    Rare& operator=(Rare other) noexcept {
        value_.swap(other.value_);
        return *this;
    }
    ~Rare() = default;

    bool is_set() const { return value_ != nullptr; }
    const T& operator*() const { return is_set() ? *value_ : kDefault; }
    const T* operator->() const { return &**this; }

    T& edit() {
        if (!is_set()) {
            value_ = std::make_unique<T>();
        }
        return *value_;
    }

private:
    static inline const T kDefault{};

    std::unique_ptr<T> value_;
};

}  // namespace aftertrace

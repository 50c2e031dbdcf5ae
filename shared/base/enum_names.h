#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace aftertrace {

/// An enum gets its stored spellings, in order, from an overload beside it:
///     constexpr auto enum_names(Colour) { return names("red", "green"); }
template <class... Text>
constexpr std::array<std::string_view, sizeof...(Text)> names(const Text&... text) {
    return {std::string_view(text)...};
}

template <class Enum>
inline constexpr auto kEnumNames = enum_names(Enum{});

template <class Enum>
constexpr std::string_view name_of(Enum value) {
    return kEnumNames<Enum>[static_cast<std::size_t>(value)];
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
    for (std::size_t index = 0; index < kEnumNames<Enum>.size(); ++index) {
        if (kEnumNames<Enum>[index] == name) {
            return static_cast<Enum>(index);
        }
    }
    return std::nullopt;
}

}  // namespace aftertrace

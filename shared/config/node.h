#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"
#include "base/result.h"

namespace aftertrace::config {

/// One value of a settings file. It knows where it came from, so every complaint names the file, line and key.
struct Node {
    enum class Type { Table, Array, Text, Number, Flag, Other };

    Type type = Type::Table;
    std::string key;
    std::string scalar;          ///< the value of a Text, Number or Flag, as text
    std::vector<Node> children;  ///< of a Table or Array, in file order
    std::shared_ptr<const std::string> file;
    std::size_t line = 0;

    const Node* find(std::string_view name) const;

    /// "config.toml:3: health_floor: <cause>"
    Failure error(std::string_view cause) const;

    /// Fails unless this is a table of only these keys, and suggests the one that was meant.
    Status allow_keys(std::initializer_list<std::string_view> allowed) const;

    Result<std::string> text() const;
    Result<bool> flag() const;
    /// Not negative. Takes quoted numbers too, with or without the unit: "15%", "$5".
    Result<double> amount(std::string_view unit = "") const;
    /// An array of strings, or one string.
    Result<std::vector<std::string>> texts() const;

    template <class Enum>
    Result<Enum> choice() const {
        return choice_index(kEnumNames<Enum>).map([](std::size_t index) { return static_cast<Enum>(index); });
    }

private:
    Result<std::size_t> choice_index(std::span<const std::string_view> choices) const;
};

}  // namespace aftertrace::config

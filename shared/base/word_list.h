#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// Tables keep lists of names as one string with spaces between. That reads well, and leaves the loader one pointer to
// relocate for each list, which matters to a hook that starts afresh for every event.
namespace aftertrace {

/// Removes the first word of the list, and returns it.
constexpr std::string_view take_word(std::string_view& list, char separator = ' ') {
    const std::string_view word = list.substr(0, list.find(separator));
    list.remove_prefix(std::min(word.size() + 1, list.size()));
    return word;
}

template <class Test>
constexpr bool any_word(std::string_view list, Test test, char separator = ' ') {
    while (!list.empty()) {
        if (test(take_word(list, separator))) {
            return true;
        }
    }
    return false;
}

constexpr bool has_word(std::string_view list, std::string_view word) {
    if (word.empty()) {
        return false;
    }
    for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
            return word.find(' ') == std::string_view::npos;
        }
    }
    return false;
}

/// Finds the rows of a table by any word of their `names`. It is sorted at compile time.
template <const auto& kRows>
class NameIndex {
public:
    /// The first row with that name that `accept` takes, or null.
    template <class Accept>
    static const auto* find(std::string_view name, Accept accept) {
        static constexpr auto kEntries = sorted_entries();
        const std::uint64_t key = key_of(name);
        auto entry = std::lower_bound(kEntries.begin(), kEntries.end(), key);
        for (; entry != kEntries.end() && (*entry & ~kRowBits) == key; ++entry) {
            const auto* row = &kRows[*entry & kRowBits];
            if (has_word(row->names, name) && accept(*row)) {
                return row;
            }
        }
        return static_cast<decltype(&kRows[0])>(nullptr);
    }

    static const auto* find(std::string_view name) {
        return find(name, [](const auto&) { return true; });
    }

private:
    static constexpr std::uint64_t kRowBits = 0xffff;

    /// FNV-1a, with room below it for the row.
    static constexpr std::uint64_t key_of(std::string_view name) {
        std::uint64_t hash = 0xcbf29ce484222325;
        for (const char letter : name) {
            hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
        }
        return hash << 16;
    }

    static constexpr std::size_t name_count() {
        std::size_t count = 0;
        for (const auto& row : kRows) {
            count += 1 + static_cast<std::size_t>(std::count(row.names.begin(), row.names.end(), ' '));
        }
        return count;
    }

    static constexpr auto sorted_entries() {
        std::array<std::uint64_t, name_count()> entries{};
        std::size_t count = 0;
        for (std::size_t row = 0; row < std::size(kRows); ++row) {
            for (std::string_view rest = kRows[row].names; !rest.empty();) {
                entries[count++] = key_of(take_word(rest)) | row;
            }
        }
        std::sort(entries.begin(), entries.end());
        return entries;
    }
};

}  // namespace aftertrace

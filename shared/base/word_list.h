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

/// For a list whose words may hold spaces, and so are parted by '|'.
template <class Test>
constexpr bool any_listed(std::string_view list, Test test) {
    for (std::size_t begin = 0, end = 0; begin < list.size(); begin = ++end) {
        while (end < list.size() && list[end] != '|') {
            ++end;
        }
        if (test(list.substr(begin, end - begin))) {
            return true;
        }
    }
    return false;
}

/// The first word of the list that the text starts with, or nothing.
constexpr std::string_view listed_prefix(std::string_view text, std::string_view list) {
    std::string_view found;
    if (!text.empty() && list.find(text.front()) != std::string_view::npos) {
        any_listed(list, [&](std::string_view word) {
            found = word.front() == text.front() && text.starts_with(word) ? word : found;
            return !found.empty();
        });
    }
    return found;
}

/// A list that is indexed at compile time, so that most words are ruled out without reading it.
class WordList {
public:
    // Implicit, so that a list can be written in place.
    template <class Text>
    consteval WordList(const Text& words) : words_(words) {
        any_listed(words_, [this](std::string_view word) {
            first_letters_ |= bit(word.front());
            last_letters_ |= bit(word.back());
            shapes_[word.size() % shapes_.size()] |= shape_of(word);
            return false;
        });
    }

    bool has(std::string_view word) const {
        return !word.empty() && (shapes_[word.size() % shapes_.size()] & shape_of(word)) == shape_of(word) &&
               any_listed(words_, [word](std::string_view item) { return item == word; });
    }

    bool has_prefix_of(std::string_view text) const {
        return !text.empty() && (first_letters_ & bit(text.front())) != 0 &&
               any_listed(words_,
                          [text](std::string_view item) { return item[0] == text[0] && text.starts_with(item); });
    }

    bool has_suffix_of(std::string_view text) const {
        return !text.empty() && (last_letters_ & bit(text.back())) != 0 &&
               any_listed(words_,
                          [text](std::string_view item) { return item.back() == text.back() && text.ends_with(item); });
    }

    bool has_part_of(std::string_view text) const {
        const auto may_start = [this](char letter) { return (first_letters_ & bit(letter)) != 0; };
        return std::any_of(text.begin(), text.end(), may_start) &&
               any_listed(words_, [text](std::string_view item) { return text.find(item) != std::string_view::npos; });
    }

private:
    static constexpr std::uint64_t bit(int number) { return std::uint64_t{1} << (static_cast<unsigned>(number) % 64); }

    static constexpr std::uint64_t shape_of(std::string_view word) {
        return bit(word.front() * 7 + word.back()) | bit(word[word.size() / 2] * 5 + word.front());
    }

    std::string_view words_;
    std::uint64_t first_letters_ = 0;
    std::uint64_t last_letters_ = 0;
    std::array<std::uint64_t, 8> shapes_{};
};

inline bool is_listed(std::string_view word, const WordList& list) {
    return list.has(word);
}

inline bool starts_with_listed(std::string_view text, const WordList& list) {
    return list.has_prefix_of(text);
}

inline bool ends_with_listed(std::string_view text, const WordList& list) {
    return list.has_suffix_of(text);
}

inline bool contains_listed(std::string_view text, const WordList& list) {
    return list.has_part_of(text);
}

}  // namespace aftertrace

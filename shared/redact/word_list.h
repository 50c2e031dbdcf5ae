#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace aftertrace::redact {

/// Word lists are single strings, parted by '|': an array of string_views would be relocated at every start.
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
               any_listed(words_, [text](std::string_view item) { return text.ends_with(item); });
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

}  // namespace aftertrace::redact

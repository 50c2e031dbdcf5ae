#include "redact/limits.h"

#include "base/result.h"
#include "base/unicode.h"
#include "redact/alphabet.h"
#include "redact/marker.h"
#include "redact/vocabulary.h"

namespace aftertrace::redact {
namespace {

constexpr WordList kLongValueKeys = "command|argv|patch|diff|prompt";

constexpr std::size_t kNoteBytes = 64;
constexpr std::size_t kMaxWrittenPerByte = 6;
/// Rather than squeeze an item into less than this, items are left out. It holds the longest path.
constexpr std::size_t kSmallestShare = 4200;

/// An upper bound on what each byte takes in JSON. Beyond ASCII, an invisible character is written as an escape.
constexpr std::array<std::uint8_t, 256> kWrittenBytes = [] {
    std::array<std::uint8_t, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
        const bool is_short_escape = byte == '\n' || byte == '\t' || byte == '\r' || byte == '"' || byte == '\\';
        if (is_short_escape) {
            table[byte] = 2;
        } else if (byte < ' ' || byte == 0x7F) {
            table[byte] = kMaxWrittenPerByte;
        } else {
            table[byte] = byte > 0x7F ? 3 : 1;
        }
    }
    return table;
}();

std::size_t written_size(std::string_view text) {
    std::size_t size = 2;
    for (const char letter : text) {
        size += kWrittenBytes[static_cast<unsigned char>(letter)];
    }
    return size;
}

std::size_t size_of(const json::Value& value);

std::size_t size_of(const json::Member& member) {
    return written_size(member.key) + 1 + size_of(member.value);
}

/// With the comma that follows it.
std::size_t size_of(const json::Value& value) {
    constexpr std::size_t kMaxKeywordLength = 5;
    std::size_t size =
        1 + (value.is_string() ? written_size(value.string()) : std::max(kMaxKeywordLength, value.spelling().size()));
    for (const json::Value& item : value.items()) {
        size += size_of(item);
    }
    for (const json::Member& member : value.members()) {
        size += size_of(member);
    }
    return size;
}

std::string note(std::size_t count, std::string_view unit) {
    return fmt::format("{}{} {}]", kCutNoteStart, count, unit);
}

/// The marker that a cut at this position would split, or else an empty stretch at the position.
std::pair<std::size_t, std::size_t> marker_around(std::string_view text, std::size_t position) {
    for (std::size_t begin = position - std::min(position, kMaxMarkerLength); begin < position; ++begin) {
        if (const std::size_t end = begin + marker_length(text.substr(begin)); end > position) {
            return {begin, end};
        }
    }
    return {position, position};
}

/// `text` must be longer than `bytes`, and the result is not.
std::string cut(std::string_view text, std::size_t bytes, std::size_t true_length) {
    const std::size_t half = (bytes - std::min(bytes, kNoteBytes)) / 2;
    const std::size_t head = marker_around(text, utf8_head(text, half).size()).first;
    const std::size_t tail = marker_around(text, text.size() - utf8_tail(text, half).size()).second;
    return fmt::format("{}\n{}\n{}", text.substr(0, head), note(true_length, "bytes"), text.substr(tail));
}

/// The most that each may take, if small ones take all they need and the large ones share the rest equally.
std::size_t fair_share(std::vector<std::size_t> sizes, std::size_t budget) {
    std::sort(sizes.begin(), sizes.end());
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        const std::size_t share = budget / (sizes.size() - index);
        if (sizes[index] > share) {
            return share;
        }
        budget -= sizes[index];
    }
    return kMaxValueBytes;
}

class Limiter {
public:
    explicit Limiter(TrueLengths& lengths) : lengths_(lengths) {}

    /// Whether what limit_strings has seen could be too large even so. Most values need not be measured exactly.
    bool may_exceed(std::size_t budget) const { return kMaxWrittenPerByte * bytes_seen_ > budget; }

    void limit_strings(json::Value& value, std::size_t bytes, std::string_view parent) {
        bytes_seen_ += 1 + value.spelling().size();
        if (value.spelling().size() > bytes) {
            value = std::string(value.spelling());
        }
        if (value.is_string()) {
            shorten(value.edit_string(), bytes);
        } else if (value.is_array()) {
            for (json::Value& item : value.edit_items()) {
                limit_strings(item, bytes, parent);
            }
        } else if (value.is_object()) {
            for (json::Member& member : value.edit_members()) {
                shorten(member.key, kMaxKeyBytes);
                const bool is_long_value =
                    is_listed(member.key, kLongValueKeys) || is_client_long_value_key(member.key) ||
                    (parent.empty() && member.key == "text") || (parent == "input" && member.key == "content");
                limit_strings(member.value, is_long_value ? kMaxLongValueBytes : bytes, member.key);
            }
        }
    }

    void fit(json::Value& value, std::size_t budget) {
        if (size_of(value) <= budget) {
            return;
        }
        if (value.is_array() && budget >= 4 * kNoteBytes) {
            fit_children(value.edit_items(), budget, json::Value(note(value.items().size(), "items")));
        } else if (value.is_object() && budget >= 4 * kNoteBytes) {
            fit_children(value.edit_members(), budget, json::Member{note(value.members().size(), "members"), {}});
        } else if (value.is_string()) {
            fit_text(value.edit_string(), budget);
        } else {
            value = note(size_of(value), "bytes");
        }
    }

private:
    void shorten(std::string& text, std::size_t bytes) {
        if (text.size() > bytes) {
            text = cut(text, bytes, lengths_.emplace(&text, text.size()).first->second);
        }
        bytes_seen_ += 1 + text.size();
    }

    void fit_text(std::string& text, std::size_t budget) {
        for (std::size_t size = written_size(text); size >= budget && text.size() > kNoteBytes;
             size = written_size(text)) {
            shorten(text, std::max(kNoteBytes, text.size() * (budget - std::min(budget, kNoteBytes)) / size));
        }
    }

    void fit(json::Member& member, std::size_t budget) {
        if (size_of(member) > budget) {
            fit_text(member.key, budget / 2);
            fit(member.value, budget - std::min(budget, written_size(member.key) + 1));
        }
    }

    template <class Child>
    void fit_children(std::vector<Child>& children, std::size_t budget, Child left_out) {
        budget -= kNoteBytes;
        std::vector<std::size_t> sizes;
        sizes.reserve(children.size());
        for (const Child& child : children) {
            sizes.push_back(size_of(child));
        }
        const std::size_t share = std::max(fair_share(sizes, budget), std::min(kSmallestShare, budget / 2));
        // Take from each end in turn while there is room.
        std::size_t head = 0;
        std::size_t tail = children.size();
        for (bool from_head = true; head < tail; from_head = !from_head) {
            const std::size_t index = from_head ? head : tail - 1;
            const std::size_t size = std::min(sizes[index], share);
            if (size > budget) {
                break;
            }
            budget -= size;
            fit(children[index], size);
            from_head ? ++head : --tail;
        }
        if (head < tail) {
            children[head] = std::move(left_out);
            children.erase(children.begin() + static_cast<std::ptrdiff_t>(head + 1),
                           children.begin() + static_cast<std::ptrdiff_t>(tail));
        }
    }

    TrueLengths& lengths_;
    std::size_t bytes_seen_ = 0;
};

}  // namespace

void limit_strings(json::Value& value, TrueLengths& lengths) {
    Limiter(lengths).limit_strings(value, kMaxTextBytes, {});
}

void apply_limits(json::Value& value, TrueLengths lengths) {
    Limiter limiter(lengths);
    limiter.limit_strings(value, kMaxTextBytes, {});
    if (limiter.may_exceed(kMaxValueBytes)) {
        limiter.fit(value, kMaxValueBytes);
    }
}

}  // namespace aftertrace::redact

#include "json/parse.h"

#include <algorithm>
#include <array>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>
#include <cmath>
#include <cstring>
#include <memory>
#include <span>

#include "base/unicode.h"
#include "json/plain_text.h"
#include "json/repair.h"

namespace aftertrace::json {
namespace {

namespace boost_json = boost::json;

/// For the letter after a backslash, what the two stand for, or NUL.
constexpr auto kEscapeMeanings = [] {
    constexpr std::string_view kSpelt = "\"\\/bfnrt";
    constexpr std::string_view kMeant = "\"\\/\b\f\n\r\t";
    std::array<char, 256> meanings{};
    for (std::size_t index = 0; index < kSpelt.size(); ++index) {
        meanings[static_cast<unsigned char>(kSpelt[index])] = kMeant[index];
    }
    return meanings;
}();

/// Builds a Value from Boost's events. Finished children wait on a stack, so each container is allocated once.
class Builder {
public:
    using Text = boost_json::string_view;
    using Code = boost_json::error_code;

    static constexpr std::size_t max_object_size = SIZE_MAX;
    static constexpr std::size_t max_array_size = SIZE_MAX;
    static constexpr std::size_t max_key_size = SIZE_MAX;
    static constexpr std::size_t max_string_size = SIZE_MAX;

    explicit Builder(std::size_t text_size) : text_size_(text_size) {}
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    ~Builder() {
        constexpr std::size_t kMaxKept = 4096;
        stack_.clear();
        if (stack_.capacity() > kMaxKept) {
            stack_.shrink_to_fit();
        }
    }

    Value take() { return std::move(stack_.back().value); }

    /// Goes on with the string that Boost is in, and returns where Boost must take over: before the closing quote,
    /// a \u escape, a fault, or the last few bytes of the text.
    std::size_t continue_string(std::string_view text, std::size_t at) {
        std::array<char, 4096> buffer;
        std::size_t filled = 0;
        while (at + kBlockBytes < text.size()) {
            if (filled + 2 * kBlockBytes > buffer.size()) {
                hold({buffer.data(), std::exchange(filled, 0)});
            }
            std::memcpy(&buffer[filled], &text[at], kBlockBytes);
            const std::size_t plain = plain_in_block(&text[at]);
            if (plain == kBlockBytes) {
                at += kBlockBytes;
                filled += kBlockBytes;
                continue;
            }
            at += plain;
            filled += plain;
            if (const char meant = kEscapeMeanings[static_cast<unsigned char>(text[at + 1])];
                text[at] == '\\' && meant != '\0') {
                buffer[filled++] = meant;
                at += 2;
            } else if (const CodePoint point = decode_utf8(text.substr(at)); point.valid && point.value > '~') {
                filled += text.copy(&buffer[filled], point.length, at);
                at += point.length;
            } else {
                break;
            }
        }
        hold({buffer.data(), filled});
        return at;
    }

    static bool on_document_begin(Code&) { return true; }
    static bool on_document_end(Code&) { return true; }
    bool on_array_begin(Code&) { return push(nullptr); }
    bool on_object_begin(Code&) { return push(nullptr); }
    static bool on_comment_part(Text, Code&) { return true; }
    static bool on_comment(Text, Code&) { return true; }

    bool on_array_end(std::size_t count, Code&) {
        Array items;
        items.reserve(count);
        for (Member& item : std::span(stack_).last(count)) {
            items.push_back(std::move(item.value));
        }
        return close(count, std::move(items));
    }

    bool on_object_end(std::size_t count, Code&) {
        const auto end = std::make_move_iterator(stack_.end());
        return close(count, Object(end - static_cast<std::ptrdiff_t>(count), end));
    }

    bool on_key_part(Text part, std::size_t, Code&) { return hold(part); }
    bool on_string_part(Text part, std::size_t, Code&) { return hold(part); }
    bool on_number_part(Text part, Code&) { return hold(part); }

    bool on_key(Text last, std::size_t, Code&) {
        stack_.emplace_back().key = finish(last);
        has_key_ = true;
        return true;
    }
    bool on_string(Text last, std::size_t, Code&) { return push(finish(last)); }
    bool on_int64(std::int64_t, Text last, Code&) { return push(Value::spelt_number(finish(last))); }
    bool on_uint64(std::uint64_t, Text last, Code&) { return push(Value::spelt_number(finish(last))); }
    bool on_double(double number, Text last, Code& code) {
        if (!std::isfinite(number)) {
            code = boost_json::error::exponent_overflow;
            return false;
        }
        return push(Value::spelt_number(finish(last)));
    }
    bool on_bool(bool truth, Code&) { return push(truth); }
    bool on_null(Code&) { return push(nullptr); }

private:
    template <class T>
    bool push(T&& value) {
        Member& member = std::exchange(has_key_, false) ? stack_.back() : stack_.emplace_back();
        // It is null, so there is nothing to destroy.
        std::construct_at(&member.value, std::forward<T>(value));
        return true;
    }

    /// A container takes the place that was kept for it, below its children.
    template <class T>
    bool close(std::size_t count, T container) {
        stack_.resize(stack_.size() - count);
        std::construct_at(&stack_.back().value, std::move(container));
        return true;
    }

    bool hold(Text part) {
        // A long string is usually most of the text. Untouched pages cost nothing, where each doubling would copy it.
        constexpr std::size_t kLong = 32 * 1024;
        if (pending_.size() > kLong && !reserved_) {
            pending_.reserve(text_size_);
            reserved_ = true;
        }
        pending_.append(part.data(), part.size());
        return true;
    }

    std::string finish(Text last) {
        if (pending_.empty()) {
            return {last.data(), last.size()};
        }
        hold(last);
        return std::exchange(pending_, {});
    }

    std::size_t text_size_;
    bool reserved_ = false;
    bool has_key_ = false;  ///< the top of the stack waits for its value
    static inline thread_local std::vector<Member> stack_;
    std::string pending_;
};

Failure failure_at(std::string_view text, std::size_t offset, std::string_view cause) {
    const std::string_view before = text.substr(0, offset);
    return fail("line {}, column {}: {}", std::count(before.begin(), before.end(), '\n') + 1,
                before.size() - (before.rfind('\n') + 1) + 1, cause);
}

/// Just after the next two-letter escape, or the end of the text if too little is left to be worth a pause.
std::size_t next_pause(std::string_view text, std::size_t from) {
    constexpr std::size_t kShortestRest = 512;
    const std::string_view front = text.substr(0, text.size() - std::min(text.size(), kShortestRest));
    for (std::size_t at = front.find('\\', from); at != std::string_view::npos; at = front.find('\\', at + 2)) {
        if (text[at + 1] != 'u') {
            return at + 2;
        }
    }
    return text.size();
}

}  // namespace

// From a string's first escape on, Boost reads a byte at a time. So it is paused there, having checked that this is
// inside a string, and does not see what continue_string() can take.
Result<Value> parse(std::string_view text) {
    boost_json::parse_options options;
    options.max_depth = kMaxDepth;
    boost_json::basic_parser<Builder> parser(options, text.size());
    boost_json::error_code code;
    for (std::size_t at = 0;; at = parser.handler().continue_string(text, at)) {
        const std::size_t end = next_pause(text, at);
        at += parser.write_some(end < text.size(), text.empty() ? "" : text.data() + at, end - at, code);
        if (code) {
            return failure_at(text, at, code.message());
        }
        if (at < end) {
            return failure_at(text, at, "extra text after the value");
        }
        if (end == text.size()) {
            return parser.handler().take();
        }
    }
}

Result<Repaired> parse_repairing(std::string_view text) {
    if (auto value = parse(text)) {
        return Repaired{*std::move(value), {}};
    }
    RepairedText repaired = repair(text);
    ASSIGN_OR_RETURN(Value value, parse(repaired.text));
    return Repaired{std::move(value), std::move(repaired.repairs)};
}

}  // namespace aftertrace::json

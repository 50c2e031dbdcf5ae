#include "json/repair.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "base/unicode.h"
#include "json/parse.h"
#include "json/write.h"

namespace aftertrace::json {
namespace {

/// Leaves room for the levels that a record or a report wraps around a payload.
constexpr std::size_t kKeptDepth = kMaxDepth - 10;

/// The UTF-16 unit of a \uXXXX escape at the start of `text`, or -1.
int escaped_unit(std::string_view text) {
    unsigned unit = 0;
    if (text.size() < 6 || !text.starts_with("\\u") ||
        std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr != text.data() + 6) {
        return -1;
    }
    return static_cast<int>(unit);
}

/// The length of the array or object at the start of `text`, or all of it if it never closes.
std::size_t container_length(std::string_view text) {
    std::size_t depth = 0;
    bool in_string = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        if (in_string) {
            in_string = letter != '"';
            index += letter == '\\' ? 1 : 0;
        } else if (letter == '"') {
            in_string = true;
        } else if (letter == '[' || letter == '{') {
            ++depth;
        } else if ((letter == ']' || letter == '}') && --depth == 0) {
            return index + 1;
        }
    }
    return text.size();
}

class Repairer {
public:
    explicit Repairer(std::string_view text) : rest_(without_byte_order_mark(text)) {
        result_.text.reserve(text.size());
    }

    RepairedText run() && {
        while (!rest_.empty()) {
            next_token();
        }
        return std::move(result_);
    }

private:
    void next_token() {
        const char letter = rest_[0];
        if (letter == '"') {
            string();
        } else if (letter == '-' || is_digit(letter)) {
            number();
        } else if ((letter == '[' || letter == '{') && depth_ >= kKeptDepth) {
            quote(container_length(rest_), "too_deep");
        } else {
            depth_ += letter == '[' || letter == '{' ? 1 : 0;
            depth_ -= (letter == ']' || letter == '}') && depth_ > 0 ? 1 : 0;
            copy(1);
        }
    }

    void string() {
        copy(1);
        while (!rest_.empty() && rest_[0] != '"') {
            const CodePoint next = decode_utf8(rest_);
            if (!next.valid) {
                replace(1, "\\ufffd", "invalid_utf8");
            } else if (next.value < 0x20) {
                replace(1, fmt::format("\\u{:04x}", static_cast<unsigned>(next.value)), "control_character");
            } else if (next.value == '\\') {
                escape();
            } else {
                copy(next.length);
            }
        }
        copy(1);
    }

    void escape() {
        const int unit = escaped_unit(rest_);
        if (unit < 0) {
            if (rest_.size() > 1 && std::string_view("\"\\/bfnrt").find(rest_[1]) != std::string_view::npos) {
                copy(2);
            } else {
                replace(1, "\\\\", "bad_escape");
            }
        } else if (unit < 0xD800 || unit > 0xDFFF) {
            copy(6);
        } else if (const int low = escaped_unit(rest_.substr(6)); unit < 0xDC00 && low >= 0xDC00 && low <= 0xDFFF) {
            copy(12);
        } else {
            replace(6, "\\ufffd", "lone_surrogate");
        }
    }

    void number() {
        const std::size_t length = std::min(rest_.find_first_not_of("+-.0123456789eE"), rest_.size());
        double value = 0;
        if (std::from_chars(rest_.data(), rest_.data() + length, value).ec == std::errc::result_out_of_range) {
            quote(length, "number_out_of_range");
        } else {
            copy(length);
        }
    }

    void copy(std::size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        result_.text += taken;
        rest_.remove_prefix(taken.size());
    }

    void quote(std::size_t length, std::string_view reason) { replace(length, write(rest_.substr(0, length)), reason); }

    void replace(std::size_t length, std::string_view replacement, std::string_view reason) {
        result_.text += replacement;
        rest_.remove_prefix(length);
        if (std::find(result_.repairs.begin(), result_.repairs.end(), reason) == result_.repairs.end()) {
            result_.repairs.emplace_back(reason);
        }
    }

    std::string_view rest_;
    std::size_t depth_ = 0;
    RepairedText result_;
};

}  // namespace

RepairedText repair(std::string_view text) {
    return Repairer(text).run();
}

}  // namespace aftertrace::json

#include "json/parse.h"

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>
#include <cmath>

#include "json/repair.h"

namespace aftertrace::json {
namespace {

namespace boost_json = boost::json;

/// Builds a Value from Boost's events. Finished children wait on a stack, so each container is allocated once.
class Builder {
public:
    using Text = boost_json::string_view;
    using Code = boost_json::error_code;

    static constexpr std::size_t max_object_size = SIZE_MAX;
    static constexpr std::size_t max_array_size = SIZE_MAX;
    static constexpr std::size_t max_key_size = SIZE_MAX;
    static constexpr std::size_t max_string_size = SIZE_MAX;

    explicit Builder(std::size_t text_size) : text_size_(text_size) {
        values_.reserve(32);
        keys_.reserve(32);
    }

    Value take() { return std::move(values_.back()); }

    static bool on_document_begin(Code&) { return true; }
    static bool on_document_end(Code&) { return true; }
    static bool on_array_begin(Code&) { return true; }
    static bool on_object_begin(Code&) { return true; }
    static bool on_comment_part(Text, Code&) { return true; }
    static bool on_comment(Text, Code&) { return true; }

    bool on_array_end(std::size_t count, Code&) {
        const auto first = values_.end() - static_cast<std::ptrdiff_t>(count);
        Array items(std::make_move_iterator(first), std::make_move_iterator(values_.end()));
        values_.erase(first, values_.end());
        return push(std::move(items));
    }

    bool on_object_end(std::size_t count, Code&) {
        Object members;
        members.reserve(count);
        for (std::size_t left = count; left > 0; --left) {
            members.push_back({std::move(keys_[keys_.size() - left]), std::move(values_[values_.size() - left])});
        }
        keys_.resize(keys_.size() - count);
        values_.resize(values_.size() - count);
        return push(std::move(members));
    }

    bool on_key_part(Text part, std::size_t, Code&) { return hold(part); }
    bool on_string_part(Text part, std::size_t, Code&) { return hold(part); }
    bool on_number_part(Text part, Code&) { return hold(part); }

    bool on_key(Text last, std::size_t, Code&) {
        keys_.push_back(finish(last));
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
        values_.emplace_back(std::forward<T>(value));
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
    std::vector<Value> values_;
    std::vector<std::string> keys_;
    std::string pending_;
};

Failure failure_at(std::string_view text, std::size_t offset, std::string_view cause) {
    const std::string_view before = text.substr(0, offset);
    return fail("line {}, column {}: {}", std::count(before.begin(), before.end(), '\n') + 1,
                before.size() - (before.rfind('\n') + 1) + 1, cause);
}

}  // namespace

Result<Value> parse(std::string_view text) {
    boost_json::parse_options options;
    options.max_depth = kMaxDepth;
    boost_json::basic_parser<Builder> parser(options, text.size());
    boost_json::error_code code;
    const std::size_t used = parser.write_some(false, text.empty() ? "" : text.data(), text.size(), code);
    if (code) {
        return failure_at(text, used, code.message());
    }
    if (used < text.size()) {
        return failure_at(text, used, "extra text after the value");
    }
    return parser.handler().take();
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

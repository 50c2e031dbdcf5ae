#include "json/write.h"

#include <array>
#include <cstdint>

#include "base/text.h"
#include "base/unicode.h"
#include "json/plain_text.h"

namespace aftertrace::json {
namespace {

std::size_t plain_length(std::string_view text) {
    std::size_t length = 0;
    for (; length + kBlockBytes <= text.size(); length += kBlockBytes) {
        if (const std::size_t plain = plain_in_block(&text[length]); plain < kBlockBytes) {
            return length + plain;
        }
    }
    while (length < text.size() && is_special(static_cast<signed char>(text[length])) == 0) {
        ++length;
    }
    return length;
}

void append_unit(std::string& out, char32_t unit) {
    out.append("\\u").append(
        to_hex(std::array{static_cast<std::uint8_t>(unit >> 8U), static_cast<std::uint8_t>(unit)}));
}

void append_special(std::string& out, char32_t character) {
    if (character == '"' || character == '\\') {
        out += '\\';
        out += static_cast<char>(character);
    } else if (character == '\n') {
        out += "\\n";
    } else if (character == '\t') {
        out += "\\t";
    } else if (character == '\r') {
        out += "\\r";
    } else if (character >= 0xA0 && !is_invisible(character)) {
        append_utf8(out, character);
    } else if (character < 0x10000) {
        append_unit(out, character);
    } else {
        append_unit(out, 0xD800 + ((character - 0x10000) >> 10U));
        append_unit(out, 0xDC00 + (character & 0x3FFU));
    }
}

class Writer {
public:
    Writer(std::string& out, std::string_view indent) : out_(out), indent_(indent) {}

    void value(const Value& value) {
        switch (value.type()) {
            case Value::Type::Null:
                out_ += "null";
                break;
            case Value::Type::Bool:
                out_ += value.is_true() ? "true" : "false";
                break;
            case Value::Type::Number:
                out_ += value.spelling();
                break;
            case Value::Type::String:
                append_string(out_, value.string());
                break;
            case Value::Type::List:
                container('[', value.items(), ']');
                break;
            case Value::Type::Map:
                container('{', value.members(), '}');
                break;
        }
    }

private:
    void element(const Value& item) { value(item); }

    void element(const Member& member) {
        append_string(out_, member.key);
        out_ += indent_.empty() ? ":" : ": ";
        value(member.value);
    }

    template <class Elements>
    void container(char open, const Elements& elements, char close) {
        out_ += open;
        ++depth_;
        for (const auto& next : elements) {
            if (&next != elements.data()) {
                out_ += ',';
            }
            new_line();
            element(next);
        }
        --depth_;
        if (!elements.empty()) {
            new_line();
        }
        out_ += close;
    }

    void new_line() {
        if (!indent_.empty()) {
            out_ += '\n';
            for (std::size_t level = 0; level < depth_; ++level) {
                out_ += indent_;
            }
        }
    }

    std::string& out_;
    std::string_view indent_;
    std::size_t depth_ = 0;
};

}  // namespace

void append_string(std::string& out, std::string_view text) {
    out += '"';
    while (!text.empty()) {
        const std::size_t plain = plain_length(text);
        out.append(text.data(), plain);
        text.remove_prefix(plain);
        if (!text.empty()) {
            const CodePoint next = decode_utf8(text);
            append_special(out, next.value);
            text.remove_prefix(next.length);
        }
    }
    out += '"';
}

void append(std::string& out, const Value& value) {
    Writer(out, "").value(value);
}

std::string write(const Value& value) {
    return write_pretty(value, "");
}

std::string write_pretty(const Value& value, std::string_view indent) {
    std::string out;
    Writer(out, indent).value(value);
    return out;
}

}  // namespace aftertrace::json

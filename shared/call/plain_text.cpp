#include "call/plain_text.h"

#include "base/result.h"
#include "base/text.h"
#include "json/write.h"

namespace aftertrace::call {
namespace {

std::string indented(std::string_view text) {
    return "  " + replace_all(text.substr(0, text.find_last_not_of('\n') + 1), "\n", "\n  ");
}

/// An image or a document, whose bytes mean nothing as text.
bool is_attachment(const json::Value& value) {
    return is_one_of(value["type"].string(), {"image", "pdf", "document", "audio"}) &&
           (value.has("source") || value.has("data") || value["file"].has("base64"));
}

}  // namespace

void append_line(std::string& text, std::string_view line) {
    while (line.ends_with('\n')) {
        line.remove_suffix(1);
    }
    if (!line.empty()) {
        text.append(text.empty() ? "" : "\n").append(line);
    }
}

std::string members_text(const json::Value& object, std::initializer_list<std::string_view> left_out) {
    std::string text;
    for (const json::Member& member : object.members()) {
        if (!is_one_of(member.key, left_out)) {
            const std::string value = member.value.is_null() ? "null" : plain_text(member.value);
            const bool block = contains(value, "\n") || (member.value.is_object() && !value.empty());
            append_line(text, member.key + (block ? ":\n" + indented(value) : ": " + value));
        }
    }
    return text;
}

std::string plain_text(const json::Value& value) {
    if (value.is_string() || value.is_null()) {
        return std::string(value.string());
    }
    if (value["type"].string() == "text" && value["text"].is_string()) {
        return plain_text(value["text"]);
    }
    if (value.is_object()) {
        return is_attachment(value) ? fmt::format("[{}]", value["type"].string()) : members_text(value);
    }
    std::string text;
    for (const json::Value& item : value.items()) {
        append_line(text, plain_text(item));
    }
    return text.empty() ? json::write(value) : text;
}

}  // namespace aftertrace::call

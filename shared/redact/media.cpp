#include "base/result.h"
#include "redact/alphabet.h"
#include "redact/limits.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kMaxTypeLength = 80;
constexpr std::size_t kShortestUnlabelled = 256;
constexpr Alphabet kTypeLetters = kDottedName.with("/+");

struct Signature {
    char start[12];  ///< in base64
    char type[16];
};

constexpr Signature kSignatures[] = {
    {"iVBORw0KGgo", "image/png"}, {"/9j/", "image/jpeg"},         {"R0lGOD", "image/gif"},
    {"UklGR", "image/webp"},      {"JVBERi0", "application/pdf"},
};

/// The media type that an object gives for its data, as the API, MCP and the Read tool each spell it.
std::string_view declared_type(const json::Value& object) {
    for (const std::string_view key : {"media_type", "mediaType", "mimeType", "mime_type", "type"}) {
        const std::string_view type = object[key].string();
        if (type.size() <= kMaxTypeLength && contains(type, "/") && kTypeLetters.spells(type)) {
            return type;
        }
    }
    return {};
}

void summarise(json::Value& value, std::string_view type) {
    static constexpr Alphabet kWrappedBase64 = kBase64.with("\r\n");
    constexpr std::string_view kScheme = "data:";
    constexpr std::string_view kEncoding = ";base64,";
    std::string_view data = value.string();
    if (type.empty() && data.size() < kShortestUnlabelled) {
        return;
    }
    if (data.starts_with(kScheme)) {
        const std::size_t end = kTypeLetters.skip(data, kScheme.size(), kMaxTypeLength);
        if (data.substr(end).starts_with(kEncoding)) {
            type = slice(data, kScheme.size(), end);
            data.remove_prefix(end + kEncoding.size());
        }
    }
    for (const Signature& signature : kSignatures) {
        type = type.empty() && data.starts_with(signature.start) ? signature.type : type;
    }
    if (!type.empty() && !data.empty() && kWrappedBase64.spells(data)) {
        const auto digits =
            std::count_if(data.begin(), data.end(), [](char letter) { return letter != '=' && letter > ' '; });
        value = fmt::format("[MEDIA:{}:{} bytes]", type, digits * 3 / 4);
    }
}

}  // namespace

void summarise_media(json::Value& value) {
    if (value.is_string()) {
        summarise(value, {});
    } else if (value.is_array()) {
        for (json::Value& item : value.edit_items()) {
            summarise_media(item);
        }
    } else if (value.is_object()) {
        std::optional<std::string> type;
        for (json::Member& member : value.edit_members()) {
            if (member.value.is_string() && is_listed(member.key, "data|base64|blob")) {
                type = type ? type : std::string(declared_type(value));
                summarise(member.value, *type);
            }
            summarise_media(member.value);
        }
    }
}

}  // namespace aftertrace::redact

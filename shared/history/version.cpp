#include "history/version.h"

#include <charconv>
#include <span>

#include "base/result.h"
#include "base/text.h"

namespace aftertrace::history {

GitId GitId::from_text(std::string_view hex) {
    GitId id;
    if ((hex.size() != 40 && hex.size() != 64) || !from_hex(hex, std::span(id.bytes).first(hex.size() / 2))) {
        return {};
    }
    id.size = static_cast<std::uint8_t>(hex.size() / 2);
    return id;
}

std::string GitId::text() const {
    return to_hex(std::span(bytes).first(size));
}

std::string_view why_missing(Keeping kept) {
    switch (kept) {
        case Keeping::Git:
            return "git no longer has it, or keeps it in another form";
        case Keeping::Binary:
        case Keeping::Built:
            return "a binary file cannot be redacted, so it is not kept";
        case Keeping::PrivateKey:
            return "a private key is not kept";
        case Keeping::TooLarge:
            return "it is larger than max_file_mb";
        case Keeping::Unreadable:
            return "it could not be read";
        case Keeping::NotRead:
            return "there was no time or room to keep it";
        case Keeping::NotWritten:
            return "the store could not be written to";
        default:
            return "its copy is damaged, or was dropped to stay under max_store_mb";
    }
}

bool same_content(const Version& left, const Version& right) {
    if (!left.has_content() || !right.has_content()) {
        return left.has_content() == right.has_content();
    }
    return (left.has_id() && left.id == right.id) || (left.git.size != 0 && left.git == right.git);
}

bool same_version(const Version& left, const Version& right) {
    return left.mode == right.mode && same_content(left, right);
}

json::Value version_json(const Version& version) {
    if (!version.exists()) {
        return {};
    }
    json::Value value = json::Object{{"mode", fmt::format("{:o}", version.mode)}};
    if (version.has_content()) {
        value.set("size", version.size);
        value.set("kept", name_of(version.kept));
    }
    if (version.has_id()) {
        value.set("id", to_hex(version.id));
    }
    if (version.git.size != 0) {
        value.set("git", version.git.text());
    }
    return value;
}

Version version_from(const json::Value& value) {
    Version version{.size = static_cast<std::uint64_t>(value["size"].integer()),
                    .git = GitId::from_text(value["git"].string())};
    const std::string_view mode = value["mode"].string();
    std::from_chars(mode.data(), mode.data() + mode.size(), version.mode, 8);
    if (!from_hex(value["id"].string(), version.id)) {
        version.id = {};
    }
    if (version.has_content()) {
        version.kept = from_name<Keeping>(value["kept"].string()).value_or(Keeping::NotRead);
    }
    return version;
}

}  // namespace aftertrace::history

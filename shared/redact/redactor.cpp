#include "redact/redactor.h"

#include <re2/re2.h>

#include "base/text.h"

namespace aftertrace::redact {

struct Redactor::State {
    crypto::Key key;
    std::unique_ptr<RE2> pattern;

    void scrub(std::string& text, const std::string& field, std::vector<Sighting>& sightings) {
        if (!pattern) {
            pattern = std::make_unique<RE2>(
                R"((?:\b(sk-[\w-]{20,}|gh[pos]_\w{30,}|xox.-[\w-]{10,}|AKIA\w{16}|eyJ[\w-]+\.[\w-]+\.[\w-]+))"
                R"(|Bearer ([\w.-]{16,})|://\w*:(\w+)@|(?:TOKEN|SECRET|PASSWORD|KEY)=([\w/+-]{6,}))"
                R"(|PRIVATE KEY-----\s+([\w\s+/=]{40,})))",
                RE2::Latin1);
        }
        std::array<re2::StringPiece, 6> groups;
        while (pattern->Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), groups.size())) {
            const auto secret = *std::find_if(groups.begin() + 1, groups.end(), [](auto g) { return !g.empty(); });
            const std::string print = to_hex(crypto::keyed_hash(key, {{secret.data(), secret.size()}})).substr(0, 12);
            text.replace(static_cast<std::size_t>(secret.data() - text.data()), secret.size(),
                         "[REDACTED:secret:" + print + "]");
            sightings.push_back({"secret", print, "", field});
        }
    }

    void walk(json::Value& value, const std::string& field, std::vector<Sighting>& sightings) {
        if (value.is_string()) {
            scrub(value.edit_string(), field, sightings);
        } else if (value.is_array()) {
            for (json::Value& item : value.edit_items()) {
                walk(item, field, sightings);
            }
        } else if (value.is_object()) {
            for (json::Member& member : value.edit_members()) {
                walk(member.value, field.empty() ? member.key : field, sightings);
            }
        }
    }
};

Redactor::Redactor(const crypto::Key& key, const Directory*, const config::Node&)
    : state_(std::make_unique<State>(State{key, nullptr})) {}
Redactor::Redactor(Redactor&&) noexcept = default;
Redactor& Redactor::operator=(Redactor&&) noexcept = default;
Redactor::~Redactor() = default;

Redacted Redactor::redact(json::Value value) {
    Redacted result;
    state_->walk(value, "", result.sightings_);
    result.value_ = std::move(value);
    return result;
}

std::string Redactor::redact_text(std::string_view text) {
    return std::string(redact(text).value().string());
}

Status Redactor::save_learnt() {
    return {};
}

}  // namespace aftertrace::redact

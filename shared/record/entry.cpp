#include "record/entry.h"

#include "base/text.h"
#include "base/unicode.h"
#include "json/write.h"
#include "redact/limits.h"
#include "redact/marker.h"

namespace aftertrace::record {
namespace {

constexpr std::size_t kMaxHeadTextLength = 256;

json::Value secret_json(const SecretUse& use) {
    json::Value item = json::Object{
        {"kind", use.sighting.kind}, {"fingerprint", use.sighting.fingerprint}, {"field", use.sighting.field}};
    if (!use.sighting.name.empty()) {
        item.set("name", use.sighting.name);
    }
    if (!use.sighting.file.empty()) {
        item.set("file", use.sighting.file);
    }
    if (use.sighting.look != redact::Look::Random) {
        item.set("look", name_of(use.sighting.look));
    }
    if (use.from_file) {
        item.set("from_file", true);
    }
    return item;
}

void append_member(std::string& line, std::string_view key, std::string_view text) {
    if (!text.empty()) {
        line.append(",\"").append(key).append("\":");
        json::append_string(line, text);
    }
}

/// Release 1.0.0 took the names in `go test -v` for passwords. They are nothing to rotate.
void mark_test_names(std::vector<SecretUse>& uses, const json::Value& body) {
    std::string text;
    for (SecretUse& use : uses) {
        if (use.sighting.name != "PASS") {
            continue;
        }
        if (text.empty()) {
            text = json::write(body);
        }
        if (contains(text, "--- PASS: " + redact::make_marker(use.sighting.kind, use.sighting.fingerprint))) {
            use.sighting.look = redact::Look::StandIn;
        }
    }
}

}  // namespace

std::vector<SecretUse> secrets_of(const json::Value& body) {
    std::vector<SecretUse> uses;
    for (const json::Value& item : body["secrets"].items()) {
        const auto text = [&item](std::string_view key) { return std::string(item[key].string()); };
        const auto look = from_name<redact::Look>(item["look"].string()).value_or(redact::Look::Random);
        uses.push_back({{text("kind"), text("fingerprint"), text("name"), text("field"), text("file"), look},
                        item["from_file"].is_true()});
    }
    mark_test_names(uses, body);
    return uses;
}

Entry::Entry(Head head, const redact::Redacted& body, redact::Redactor& redactor, const Describe& describe)
    : head_(std::move(head)), body_(json::write(body.value())), salt_(crypto::random_bytes<sizeof(Salt)>()) {
    for (std::string* text : {&head_.call, &head_.tool, &head_.agent, &head_.rule, &head_.approver}) {
        if (!text->empty()) {
            *text = redactor.redact_text(*text);
            text->resize(utf8_head(*text, kMaxHeadTextLength).size());
        }
    }
    if (!body.value().is_object()) {
        body_ = body.value().is_null() ? "{}" : R"({"value":)" + body_ + "}";
    }
    for (const redact::Sighting& sighting : body.sightings()) {
        if (secrets_.size() == redact::kMaxSightings) {
            break;
        }
        secrets_.push_back(describe ? describe(sighting) : SecretUse{sighting});
    }
    if (!secrets_.empty()) {
        body_.pop_back();
        body_ += R"(,"secrets":)";
        json::append(body_, json::array_of(secrets_, secret_json));
        body_ += '}';
    }
    commitment_ = commitment(salt_, body_);
}

void Entry::append_line(std::string& lines, ChainHead& chain) const {
    const std::size_t start = lines.size();
    lines.append(R"({"v":)").append(std::to_string(kFormatVersion));
    lines.append(R"(,"seq":)").append(std::to_string(++chain.seq));
    append_member(lines, "ts", to_rfc3339(head_.time));
    append_member(lines, "kind", name_of(head_.kind));
    append_member(lines, "source", name_of(head_.source));
    append_member(lines, "call", head_.call);
    append_member(lines, "tool", head_.tool);
    append_member(lines, "agent", head_.agent);
    append_member(lines, "outcome", head_.outcome ? name_of(*head_.outcome) : "");
    append_member(lines, "rule", head_.rule);
    append_member(lines, "approver", head_.approver);
    append_member(lines, "client", head_.client);
    chain.hash = link_hash(chain.hash, commitment_, std::string_view(lines).substr(start));
    append_after_head(lines, body_, salt_, chain.hash);
    lines += '\n';
}

}  // namespace aftertrace::record

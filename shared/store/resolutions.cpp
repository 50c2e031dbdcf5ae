#include "store/resolutions.h"

#include "base/text.h"
#include "store/signing.h"

namespace aftertrace::store {
namespace {

std::optional<crypto::PublicKey> trusted_key(const Directory& root, const std::optional<config::Node>& signer) {
    if (!signer) {
        const auto own = signing_key(root, IfMissing::Fail);
        return own ? std::optional(own->public_key()) : std::nullopt;
    }
    const config::Node* stated = signer->find("public_key");
    crypto::PublicKey key{};
    return stated != nullptr && from_hex(to_lower(stated->scalar), key) ? std::optional(key) : std::nullopt;
}

/// Reads only the lines that hold `in_line`, and only if the file holds `in_file`.
std::vector<Resolution> read_resolutions(const Directory& root, const config::Node& config, std::string_view in_file,
                                         std::string_view in_line) {
    std::vector<Resolution> found;
    if (!Resolutions::stamp(root).exists()) {
        return found;
    }
    const auto signer = signer_table(config);
    if (!signer) {
        return found;
    }
    const std::string text = root.read(*signer ? kSystemResolutionsFile : kDevResolutionsFile).value_or("");
    const auto key = contains(text, in_file) ? trusted_key(root, *signer) : std::nullopt;
    if (!key) {
        return found;
    }
    std::int64_t last_seq = 0;
    for (const std::string_view line : split(text, '\n')) {
        if (!contains(line, in_line)) {
            continue;
        }
        const auto statement = read_signed_line(trim(line), kResolutionsType);
        // A line that is put back after a later one must not undo it.
        if (!statement || statement->key != key || statement->fields["seq"].integer() <= last_seq) {
            continue;
        }
        last_seq = statement->fields["seq"].integer();
        for (const json::Value& item : statement->fields["items"].items()) {
            if (auto resolution = read_resolution_item(item)) {
                resolution->by = statement->fields["by"].string();
                resolution->time = parse_rfc3339(statement->fields["ts"].string()).value_or(0);
                found.push_back(*std::move(resolution));
            }
        }
    }
    return found;
}

}  // namespace

json::Value resolution_item(const Resolution& resolution) {
    json::Value item = json::Object{
        {"subject", name_of(resolution.subject)}, {"id", resolution.id}, {"status", name_of(resolution.status)}};
    if (!resolution.session.empty()) {
        item.set("session", resolution.session);
    }
    if (!resolution.note.empty()) {
        item.set("note", resolution.note);
    }
    return item;
}

std::optional<Resolution> read_resolution_item(const json::Value& item) {
    const auto subject = from_name<Subject>(item["subject"].string());
    const auto status = from_name<ResolutionStatus>(item["status"].string());
    if (!subject || !status || item["id"].string().empty()) {
        return std::nullopt;
    }
    return Resolution{.subject = *subject,
                      .id = std::string(item["id"].string()),
                      .session = std::string(item["session"].string()),
                      .status = *status,
                      .note = std::string(item["note"].string())};
}

Resolutions Resolutions::read(const Directory& root, const config::Node& config) {
    Resolutions resolutions;
    resolutions.all_ = read_resolutions(root, config, "", "");
    for (std::size_t index = 0; index < resolutions.all_.size(); ++index) {
        resolutions.latest_[{resolutions.all_[index].subject, resolutions.all_[index].id}] = index;
    }
    return resolutions;
}

FileStamp Resolutions::stamp(const Directory& root) {
    const FileStamp dev = root.stamp(kDevResolutionsFile);
    const FileStamp system = root.stamp(kSystemResolutionsFile);
    return system.changed_ns > dev.changed_ns ? system : dev;
}

const Resolution* Resolutions::latest(Subject subject, std::string_view id) const {
    const auto found = latest_.find({subject, std::string(id)});
    return found == latest_.end() ? nullptr : &all_[found->second];
}

std::set<std::string> not_secrets(const Directory& root, const config::Node& config) {
    std::set<std::string> fingerprints;
    for (const Resolution& each : read_resolutions(root, config, R"("status":"not-secret")", R"("subject":"secret")")) {
        if (each.subject == Subject::Secret && each.status == ResolutionStatus::NotSecret) {
            fingerprints.insert(each.id);
        } else if (each.subject == Subject::Secret) {
            fingerprints.erase(each.id);
        }
    }
    return fingerprints;
}

}  // namespace aftertrace::store

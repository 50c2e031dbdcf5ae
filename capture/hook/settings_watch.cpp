#include "hook/settings_watch.h"

#include "base/text.h"
#include "json/parse.h"
#include "json/write.h"

namespace aftertrace::hook {
namespace {

/// Beside the log: keyed digests of what was last recorded. Losing it costs one repeated record.
constexpr const char* kMemoFile = "settings.seen";
constexpr Millis kLockTimeout = 500;

/// By the name of each setting, such as "permissions.deny", so that a record can say which ones changed.
json::Value digests_of(const json::Value& confinement, const crypto::Key& key, redact::Redactor& redactor) {
    json::Value digests = json::Object{};
    const auto add = [&](const std::string& name, const json::Value& value) {
        digests.set(redactor.redact_text(name), to_hex(crypto::keyed_hash(key, {"settings", json::write(value)})));
    };
    for (const json::Member& section : confinement.members()) {
        if (!section.value.is_object()) {
            add(section.key, section.value);
        }
        for (const json::Member& setting : section.value.members()) {
            add(section.key + "." + setting.key, setting.value);
        }
    }
    return digests;
}

std::vector<std::string> changed_names(const json::Value& before, const json::Value& after) {
    std::vector<std::string> changed;
    for (const json::Member& setting : after.members()) {
        if (before[setting.key] != setting.value) {
            changed.push_back(setting.key);
        }
    }
    for (const json::Member& setting : before.members()) {
        if (!after.has(setting.key)) {
            changed.push_back(setting.key);
        }
    }
    return changed;
}

json::Value body_of(const clients::SettingsInForce& settings, const std::vector<std::string>& changed) {
    const std::string heading =
        changed.empty() ? "Settings" : fmt::format("Settings changed ({})", join(changed, ", "));
    json::Value body = settings.values;
    body.set("files", settings.files);
    body.set("ignored", settings.ignored);
    body.set("changed", json::array_of(changed));
    body.set("text", fmt::format("{}: {}", heading, settings.summary));
    return body;
}

Status record_if_changed(const Event& event, store::Writer& writer) {
    ASSIGN_OR_RETURN(const Directory folder, writer.store().session_folder(event.session, IfMissing::Create));
    ASSIGN_OR_RETURN(const crypto::Key key, writer.store().fingerprint_key(IfMissing::Create));
    const auto settings = event.client.settings_in_force(event.locations, event.project);
    const json::Value digests = digests_of(settings.values, key, writer.redactor());
    // Hooks that are installed twice run at once. Without the lock, the worst is a repeated record.
    const auto lock = FileLock::acquire(folder.descriptor(), kLockTimeout);
    const auto before = json::parse(folder.read(kMemoFile).value_or(""));
    const auto changed = before ? changed_names(*before, digests) : std::vector<std::string>();
    if (before && changed.empty()) {
        return {};
    }
    RETURN_IF_ERROR(writer.append(event.session, record::Draft{.head = {.kind = record::Kind::Settings, .time = now()},
                                                               .body = body_of(settings, changed)}));
    return folder.replace(kMemoFile, json::write(digests), Durability::Buffered);
}

}  // namespace

void record_settings(Event& event) {
    if (event.writer && !event.session.empty()) {
        // A failure leaves the memo as it was, so the next event tries again.
        static_cast<void>(record_if_changed(event, *event.writer));
    }
}

}  // namespace aftertrace::hook

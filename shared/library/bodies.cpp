#include "library/bodies.h"

#include <cerrno>

#include "base/text.h"

namespace aftertrace::library {
namespace {

std::string allowed_by(const json::Value& permission) {
    if (permission["decision"].string() != "accept") {
        return {};
    }
    const std::string_view source = permission["source"].string();
    const std::string_view reason = permission["reasonType"].string();
    if (source.starts_with("user")) {
        return source.ends_with("permanent") ? "the user, for good" : "the user";
    }
    if (reason == "rule") {
        const std::string_view rules = permission["ruleSource"].string();
        return rules.empty() ? "a rule" : fmt::format("a rule ({})", rules);
    }
    if (reason == "mode") {
        return "the permission mode";
    }
    if (source == "hook" || reason == "hook") {
        return "a hook";
    }
    return reason.empty() ? std::string(source) : fmt::format("{} ({})", source, reason);
}

}  // namespace

Result<Bodies> Bodies::open(const store::Store& store, const session::Session& session) {
    auto log = store.open_log(session.id);
    if (!log && log.error().code != ENOENT) {
        return Failure(log.error());
    }
    return Bodies(log ? *std::move(log) : Fd(), session);
}

Result<std::string> Bodies::line(const session::RecordRef& record) const {
    if (!record.exists()) {
        return fail("there is no such record");
    }
    return record.pending ? session_->pending_lines[record.offset] : read_at(log_.get(), record.offset, record.length);
}

json::Value Bodies::body(const session::RecordRef& record) const {
    auto parsed = line(record).and_then(record::parse_record);
    return parsed ? std::move(parsed->body) : json::Value();
}

CallDetail Bodies::detail(const session::Call& call) const {
    json::Value asked = body(call.input);
    const json::Value verdict = body(call.transcript_result);
    const json::Value& sandboxed = verdict["sandboxed"];
    return {.input = asked.take("input"),
            .output = body(call.result).take("output"),
            .cwd = std::string(asked["cwd"].string()),
            .permission_mode = std::string(asked["permission_mode"].string()),
            .allowed_by = allowed_by(verdict["permission"]),
            .sandboxed = sandboxed.is_bool() ? std::optional(sandboxed.is_true()) : std::nullopt};
}

std::string Bodies::text(const session::Message& words) const {
    const json::Value said = body(words.record);
    return said.has("text") ? std::string(said["text"].string()) : words.summary;
}

}  // namespace aftertrace::library

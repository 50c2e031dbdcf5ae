#include "approvals/held.h"

#include "approvals/agent_process.h"
#include "base/text.h"
#include "config/guard.h"
#include "evidence/statement.h"
#include "json/parse.h"
#include "json/write.h"
#include "store/store.h"

namespace aftertrace::approvals {

json::Value held_json(const HeldCall& held) {
    const auto reason_json = [](const HeldReason& reason) {
        return json::Object{
            {"rule", reason.rule}, {"title", reason.title}, {"detail", reason.detail}, {"severity", reason.severity}};
    };
    const auto pair_json = [](const SecretAndHost& pair) {
        return json::Object{{"fingerprint", pair.fingerprint}, {"host", pair.host}};
    };
    return json::Object{{"id", held.id},
                        {"session", held.session},
                        {"call", held.call},
                        {"tool", held.tool},
                        {"cwd", held.cwd},
                        {"input", held.input},
                        {"reasons", json::array_of(held.reasons, reason_json)},
                        {"pairs", json::array_of(held.pairs, pair_json)},
                        {"user", held.user},
                        {"held_at", held.held_at},
                        {"expires_at", held.expires_at},
                        {"agent_pid", held.agent_pid},
                        {"digest", held.digest}};
}

std::string write_held(const HeldCall& held) {
    return json::write(held_json(held));
}

Result<HeldCall> read_held(std::string_view text) {
    ASSIGN_OR_RETURN(json::Value fields, json::parse(text));
    const auto text_of = [](const json::Value& value) { return std::string(value.string()); };
    HeldCall held;
    held.id = text_of(fields["id"]);
    held.session = text_of(fields["session"]);
    held.call = text_of(fields["call"]);
    held.tool = text_of(fields["tool"]);
    held.cwd = text_of(fields["cwd"]);
    held.input = fields.take("input");
    for (const json::Value& reason : fields["reasons"].items()) {
        held.reasons.push_back({text_of(reason["rule"]), text_of(reason["title"]), text_of(reason["detail"]),
                                text_of(reason["severity"])});
    }
    for (const json::Value& pair : fields["pairs"].items()) {
        held.pairs.push_back({text_of(pair["fingerprint"]), text_of(pair["host"])});
    }
    held.user = static_cast<std::uint32_t>(fields["user"].integer());
    held.held_at = fields["held_at"].integer();
    held.expires_at = fields["expires_at"].integer();
    held.agent_pid = fields["agent_pid"].integer();
    held.digest = text_of(fields["digest"]);

    std::array<std::uint8_t, kHeldIdBytes> id{};
    if (!from_hex(held.id, id) || !store::is_plain_session_id(held.session) || held.reasons.empty() ||
        held.held_at <= 0 || held.held_at > held.expires_at || held.expires_at - held.held_at > config::kMaxHold) {
        return fail("not a held call");
    }
    held.rule = held.reasons.front().rule;
    return held;
}

std::string request_digest(const HeldCall& held) {
    return to_hex(crypto::hash({write_held(held)}));
}

Status check_verdict(const HeldCall& held, evidence::Verdict verdict, std::int64_t approver_pid) {
    if (now() >= held.expires_at) {
        return fail("held call {} has expired, and was denied", held.id);
    }
    if (verdict == evidence::Verdict::ApproveAlways && held.pairs.empty()) {
        return fail("held call {} sends no secret to a named host, so there is nothing to allow for good", held.id);
    }
    if (verdict != evidence::Verdict::Deny && descends_from(approver_pid, held.agent_pid)) {
        return fail("{}", kInsideAgent);
    }
    return {};
}

Result<Answer> read_answer(std::string_view line, const HeldCall& held, const crypto::PublicKey& key) {
    const auto statement = evidence::Statement::read(line, evidence::Claim::Answer);
    if (!statement) {
        return fail("the answer {}", statement.error().message);
    }
    if (statement->key != key) {
        return fail("the answer was signed with the wrong key");
    }
    const auto verdict = from_name<evidence::Verdict>(statement->fields["verdict"].string());
    if (!verdict || statement->fields["request"].string() != request_digest(held)) {
        return fail("the answer was given for another call, and an approval works only once");
    }
    if (statement->time() > held.expires_at) {
        return fail("the answer came after the hold had expired");
    }
    return Answer{*verdict, std::string(statement->fields["approver"].string())};
}

}  // namespace aftertrace::approvals

#include "approvals/statements.h"

#include "approvals/held.h"
#include "base/text.h"

namespace aftertrace::approvals {
namespace {

std::string name_for(const SecretAndHost& pair) {
    constexpr std::size_t kDigits = 32;
    return to_hex(crypto::hash({pair.fingerprint, "\n", pair.host})).substr(0, kDigits);
}

}  // namespace

std::string sign_answer(const evidence::StatementSigner& signer, const HeldCall& held, evidence::Verdict verdict,
                        std::uint32_t approver) {
    return signer.sign(evidence::Claim::Answer, {{"session", held.session},
                                                 {"call", held.call},
                                                 {"tool", held.tool},
                                                 {"rule", held.rule},
                                                 {"request", request_digest(held)},
                                                 {"verdict", name_of(verdict)},
                                                 {"approver", evidence::user_name(approver)},
                                                 {"expires", to_rfc3339(held.expires_at)}});
}

Status add_allowances(const evidence::Ledger& ledger, const evidence::StatementSigner& signer, const HeldCall& held,
                      std::uint32_t approver) {
    for (const SecretAndHost& pair : held.pairs) {
        const std::string line = signer.sign(evidence::Claim::Allowance, {{"fingerprint", pair.fingerprint},
                                                                          {"host", pair.host},
                                                                          {"user", held.user},
                                                                          {"approver", evidence::user_name(approver)}});
        RETURN_IF_ERROR(ledger.put_allowance(name_for(pair), line));
    }
    return {};
}

Status remove_allowance(const evidence::Ledger& ledger, const SecretAndHost& pair) {
    return ledger.remove_allowance(name_for(pair));
}

std::optional<Allowance> read_allowance(std::string_view line, const crypto::PublicKey& key) {
    const auto statement = evidence::Statement::read(line, evidence::Claim::Allowance);
    if (!statement || statement->key != key) {
        return std::nullopt;
    }
    const json::Value& fields = statement->fields;
    return Allowance{{std::string(fields["fingerprint"].string()), std::string(fields["host"].string())},
                     static_cast<std::uint32_t>(fields["user"].integer()),
                     std::string(fields["approver"].string()),
                     statement->time()};
}

}  // namespace aftertrace::approvals

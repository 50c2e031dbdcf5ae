#include "evidence/statement.h"

#include "base/text.h"
#include "store/signing.h"

namespace aftertrace::evidence {

Result<Statement> Statement::read(std::string_view line, Claim claim) {
    ASSIGN_OR_RETURN(store::SignedLine read, store::read_signed_line(line, name_of(claim)));
    return Statement{std::move(read.fields), read.key};
}

Millis Statement::time() const {
    return parse_rfc3339(fields["ts"].string()).value_or(0);
}

record::ChainHead Statement::chain() const {
    record::ChainHead head{static_cast<std::uint64_t>(fields["seq"].integer()), {}};
    from_hex(fields["hash"].string(), head.hash);
    return head;
}

std::string user_name(std::uint32_t uid) {
    return fmt::format("uid:{}", uid);
}

Result<StatementSigner> StatementSigner::open(const Directory& folder, Mode mode, IfMissing if_missing) {
    ASSIGN_OR_RETURN(const crypto::SigningKey key, store::signing_key(folder, if_missing));
    return StatementSigner(key, mode);
}

std::string StatementSigner::sign(Claim claim, json::Object members) const {
    members.insert(members.begin(), {{"ts", to_rfc3339(now())}, {"mode", name_of(mode_)}});
    return store::write_signed_line(key_, name_of(claim), std::move(members));
}

std::string StatementSigner::head(const std::string& session, const record::ChainHead& chain, json::Array late) const {
    json::Object members{{"session", session}, {"seq", chain.seq}, {"hash", to_hex(chain.hash)}};
    if (!late.empty()) {
        members.push_back({"late", std::move(late)});
    }
    return sign(Claim::Head, std::move(members));
}

std::string StatementSigner::prune_note(const std::string& session, const record::ChainHead& chain,
                                        std::uint32_t by) const {
    return sign(Claim::Prune,
                {{"session", session}, {"seq", chain.seq}, {"hash", to_hex(chain.hash)}, {"by", user_name(by)}});
}

}  // namespace aftertrace::evidence

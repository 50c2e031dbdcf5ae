#include "evidence/statement.h"

#include <cerrno>

#include "base/text.h"
#include "json/parse.h"
#include "json/write.h"

namespace aftertrace::evidence {
namespace {

constexpr std::int64_t kStatementVersion = 1;
constexpr std::string_view kDomain = "aftertrace statement\n";
constexpr std::string_view kSignatureStart = R"(,"sig":")";
constexpr std::string_view kSignatureEnd = "\"}";
constexpr std::size_t kSignatureDigits = 2 * sizeof(crypto::Signature);

}  // namespace

Result<Statement> Statement::read(std::string_view line, Claim claim) {
    const std::size_t cut = line.rfind(kSignatureStart);
    const auto fields = json::parse(line);
    Statement statement;
    crypto::Signature signature{};
    if (!fields || cut == std::string_view::npos ||
        line.size() - cut != kSignatureStart.size() + kSignatureDigits + kSignatureEnd.size() ||
        !from_hex((*fields)["sig"].string(), signature) || !from_hex((*fields)["key"].string(), statement.key) ||
        (*fields)["type"].string() != name_of(claim)) {
        return fail("is damaged");
    }
    if (!crypto::signature_holds(statement.key, std::string(kDomain).append(line.substr(0, cut)), signature)) {
        return fail("does not match its signature");
    }
    if ((*fields)["v"].integer() != kStatementVersion) {
        return fail("was written by a newer aftertrace");
    }
    statement.fields = *fields;
    return statement;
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
    auto text = folder.read(kSigningKeyFile);
    if (!text && text.error().code == ENOENT && if_missing == IfMissing::Create) {
        RETURN_IF_ERROR(folder.create(kSigningKeyFile, to_hex(crypto::random_bytes<sizeof(crypto::Key)>()) + "\n"));
        text = folder.read(kSigningKeyFile);
    }
    RETURN_IF_ERROR(text);
    crypto::Key seed{};
    if (!from_hex(trim(*text), seed)) {
        return fail("{} is damaged: it should hold 64 hex digits", folder.path_of(kSigningKeyFile));
    }
    return StatementSigner(seed, mode);
}

std::string StatementSigner::sign(Claim claim, json::Object members) const {
    const json::Object opening{
        {"v", kStatementVersion}, {"type", name_of(claim)}, {"ts", to_rfc3339(now())}, {"mode", name_of(mode_)}};
    members.insert(members.begin(), opening.begin(), opening.end());
    members.push_back({"key", to_hex(public_key())});
    std::string line = json::write(std::move(members));
    line.pop_back();
    const crypto::Signature signature = key_.sign(std::string(kDomain).append(line));
    return line.append(kSignatureStart).append(to_hex(signature)).append(kSignatureEnd);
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

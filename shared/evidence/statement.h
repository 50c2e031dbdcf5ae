#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/directory.h"
#include "evidence/approvals.h"
#include "evidence/settings.h"
#include "record/chain.h"

// A statement is one line of JSON that ends in its own signature. docs/bundle.md gives the layout.
namespace aftertrace::evidence {

enum class Claim : std::uint8_t { Head, Prune, Answer, Allowance };
constexpr auto enum_names(Claim) {
    return names("head", "prune", "answer", "allowance");
}

/// A statement whose signature holds under the key that it names. Whether to trust that key is the reader's business.
struct Statement {
    json::Value fields;
    crypto::PublicKey key{};

    static Result<Statement> read(std::string_view line, Claim claim);

    Millis time() const;
    /// Of a head or a prune note.
    record::ChainHead chain() const;
};

/// "uid:1000"
std::string user_name(std::uint32_t uid);

/// Makes statements.
class Notary {
public:
    /// Uses the key in `folder`.
    static Result<Notary> open(const Directory& folder, Mode mode, IfMissing if_missing);

    const crypto::PublicKey& public_key() const { return key_.public_key(); }

    /// `late` lists the stretches that reached the signer after their turn had passed.
    std::string head(const std::string& session, const record::ChainHead& chain, json::Array late = {}) const;
    std::string prune_note(const std::string& session, const record::ChainHead& chain, std::uint32_t by) const;
    std::string answer(const HeldCall& held, Verdict verdict, std::uint32_t approver) const;
    std::string allowance(const SecretAndHost& pair, std::uint32_t user, std::uint32_t approver) const;

private:
    Notary(const crypto::Key& seed, Mode mode) : key_(seed), mode_(mode) {}

    std::string sign(Claim claim, json::Object members) const;

    crypto::SigningKey key_;
    Mode mode_;
};

/// Nothing unless the line is an allowance under this key.
std::optional<Allowance> read_allowance(std::string_view line, const crypto::PublicKey& key);

}  // namespace aftertrace::evidence

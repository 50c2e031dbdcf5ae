#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/directory.h"
#include "base/enum_names.h"
#include "evidence/settings.h"
#include "json/value.h"
#include "record/chain.h"

// A statement is one line of JSON that ends in its own signature. docs/bundle.md gives the layout.
namespace aftertrace::evidence {

enum class Claim : std::uint8_t { Head, Prune, Answer, Allowance, Resolutions, Scrub };
constexpr auto enum_names(Claim) {
    return names("head", "prune", "answer", "allowance", "resolutions", "scrub");
}

/// What a person answered to a held call.
enum class Verdict : std::uint8_t { Deny, Approve, ApproveAlways };
constexpr auto enum_names(Verdict) {
    return names("deny", "approve", "approve_always");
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
class StatementSigner {
public:
    /// Uses the key in `folder`.
    static Result<StatementSigner> open(const Directory& folder, Mode mode, IfMissing if_missing);

    const crypto::PublicKey& public_key() const { return key_.public_key(); }
    Mode mode() const { return mode_; }

    /// `late` lists the stretches that reached the signer after their turn had passed.
    std::string head(const std::string& session, const record::ChainHead& chain, json::Array late = {}) const;
    std::string prune_note(const std::string& session, const record::ChainHead& chain, std::uint32_t by) const;
    std::string sign(Claim claim, json::Object members) const;

private:
    StatementSigner(const crypto::SigningKey& key, Mode mode) : key_(key), mode_(mode) {}

    crypto::SigningKey key_;
    Mode mode_;
};

}  // namespace aftertrace::evidence

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "evidence/ledger.h"
#include "store/store.h"

namespace aftertrace::signer {

/// The signer's copy of one user's records. It is laid out as a store, so `aftertrace` can read it.
class Archive {
public:
    /// The statement signer must outlive it.
    static Result<Archive> open(const std::string& path, const evidence::StatementSigner& statement_signer);

    const Directory& root() const { return store_.root(); }
    evidence::Ledger ledger() const { return evidence::Ledger(store_.root()); }

    /// Keeps the lines and returns the new signed head, if they extend the last one and fit the quota.
    Result<std::string> append(const std::string& session, std::string_view lines, std::uint64_t quota);

    /// Makes each record's `replacements` in the copy, if they only turn possible secrets into markers, and signs
    /// a note for it. All are made or none.
    Status scrub(const std::string& session, const json::Array& records);

    /// The next batch of signed lines; empty at the end.
    Result<std::string> read(const std::string& session, std::uint64_t offset) const;

    /// Notes that a user pruned their own log. The copy stays.
    Result<std::string> note_prune(const std::string& session, std::uint32_t by) const;

    /// Deletes the copy if it was last signed before then, and says whether it did.
    Result<bool> prune(const std::string& session, Millis signed_before, std::uint32_t by);

private:
    struct Signed {
        record::ChainHead chain;
        json::Array late;
        Millis time = 0;
    };

    Archive(store::Store store, const evidence::StatementSigner& statement_signer)
        : store_(std::move(store)), statement_signer_(&statement_signer) {}

    Result<Signed> last_signed(const std::string& session) const;
    /// A crash can leave records beyond this, which were never signed.
    Result<std::uint64_t> signed_size(const std::string& session, const record::ChainHead& chain) const;
    std::uint64_t charge_for(const std::string& session) const;

    store::Store store_;
    const evidence::StatementSigner* statement_signer_;
    std::uint64_t used_ = 0;
};

}  // namespace aftertrace::signer

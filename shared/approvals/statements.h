#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "approvals/approvals.h"
#include "evidence/ledger.h"

// What a person decided, as signed statements.
namespace aftertrace::approvals {

std::string sign_answer(const evidence::StatementSigner& signer, const HeldCall& held, evidence::Verdict verdict,
                        std::uint32_t approver);

/// Adds what an approval for good allows.
Status add_allowances(const evidence::Ledger& ledger, const evidence::StatementSigner& signer, const HeldCall& held,
                      std::uint32_t approver);
Status remove_allowance(const evidence::Ledger& ledger, const SecretAndHost& pair);

/// Nothing unless the line is an allowance under this key.
std::optional<Allowance> read_allowance(std::string_view line, const crypto::PublicKey& key);

}  // namespace aftertrace::approvals

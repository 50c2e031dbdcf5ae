#pragma once

#include <span>
#include <string>

#include "evidence/statement.h"
#include "record/scrub.h"

// A scrubbed record carries a signed note. It gives the commitment that the chain was made with, and vouches for the
// body that stands in the old one's place.
namespace aftertrace::evidence {

/// The commitment to link the record with. A note counts only if it names this very body; it is for the caller to
/// check who signed it.
crypto::Digest chain_commitment(const record::LineParts& parts);

bool is_note_for(const Statement& note, const std::string& session, std::uint64_t seq);

/// Whether the record has no note, or one that `key` signed for it.
bool is_vouched_for(const record::LineParts& parts, const std::string& session, const crypto::PublicKey& key);

/// The record's line with the replacements made, under a new note. With none, only the note is new.
/// The caller must have checked an earlier note, whose word this takes.
Result<std::string> scrubbed_line(const record::LineParts& parts, std::span<const record::Replacement> replacements,
                                  const std::string& session, const StatementSigner& signer);

}  // namespace aftertrace::evidence

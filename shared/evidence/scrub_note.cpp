#include "evidence/scrub_note.h"

#include <set>

#include "base/text.h"
#include "json/parse.h"

namespace aftertrace::evidence {

crypto::Digest chain_commitment(const record::LineParts& parts) {
    if (const record::BodyAndNote content = record::split_note(parts); !content.note.empty()) {
        const json::Value note = json::parse(content.note).value_or(json::Value());
        crypto::Digest original{};
        if (note["commitment"].string() == to_hex(record::commitment(parts.salt, content.body)) &&
            from_hex(note["original"].string(), original)) {
            return original;
        }
    }
    return record::commitment(parts.salt, parts.body);
}

bool is_note_for(const Statement& note, const std::string& session, std::uint64_t seq) {
    return note.fields["session"].string() == session && note.chain().seq == seq;
}

bool is_vouched_for(const record::LineParts& parts, const std::string& session, const crypto::PublicKey& key) {
    const record::BodyAndNote content = record::split_note(parts);
    if (content.note.empty()) {
        return true;
    }
    const auto note = Statement::read(content.note, Claim::Scrub);
    return note && note->key == key && is_note_for(*note, session, parts.seq) &&
           note->fields["commitment"].string() == to_hex(record::commitment(parts.salt, content.body));
}

Result<std::string> scrubbed_line(const record::LineParts& parts, std::span<const record::Replacement> replacements,
                                  const std::string& session, const StatementSigner& signer) {
    const record::BodyAndNote before = record::split_note(parts);
    ASSIGN_OR_RETURN(const std::string body, record::apply_replacements(before.body, replacements));
    std::set<std::string> fingerprints;
    const json::Value earlier = json::parse(before.note).value_or(json::Value());
    for (const json::Value& item : earlier["secrets"].items()) {
        // A note must hold no brace, and this one may come from a user of the signer.
        if (item.string().find_first_of("{}") == kNowhere) {
            fingerprints.emplace(item.string());
        }
    }
    for (const record::Replacement& replacement : replacements) {
        fingerprints.insert(replacement.fingerprint);
    }
    // The old salt goes too: with it, a guess at the value could be tested against the old commitment.
    const auto salt = crypto::random_bytes<sizeof(record::Salt)>();
    const std::string note = signer.sign(Claim::Scrub, {{"session", session},
                                                        {"seq", parts.seq},
                                                        {"original", to_hex(chain_commitment(parts))},
                                                        {"commitment", to_hex(record::commitment(salt, body))},
                                                        {"secrets", json::array_of(fingerprints)}});
    return record::line_with(parts, {body, note}, salt);
}

}  // namespace aftertrace::evidence

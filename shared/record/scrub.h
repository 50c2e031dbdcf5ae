#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "record/chain.h"
#include "record/record.h"
#include "redact/redactor.h"

// Takes a value out of a record that was written before the value was known to be a secret.
// A scrubbed line is   HEAD ,"body": BODY ,"scrub": NOTE ,"salt":"…","hash":"…"}   with a new salt and the old hash.
namespace aftertrace::record {

/// A stretch of one string of a body, and the secret whose marker takes its place.
struct Replacement {
    std::uint64_t string = 0;  ///< counts the body's keys and strings, in order, from 0
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::string fingerprint;
};

json::Value replacement_json(const Replacement& replacement);
Replacement read_replacement(const json::Value& item);

/// Only one word that is no name can be. Otherwise an agent could erase a command by calling it a password.
/// Any other secret stays in the log, and is hidden whenever that is read.
bool can_be_scrubbed(std::string_view value);

enum class Secrets : std::uint8_t { All, Scrubbable };

/// What LineParts::body holds.
struct BodyAndNote {
    std::string_view body;
    std::string_view note;  ///< empty unless the record was scrubbed
};
BodyAndNote split_note(const LineParts& parts);

/// The record's line, without a newline, with these in the place of its own.
std::string line_with(const LineParts& parts, const BodyAndNote& content, const Salt& salt);

struct Replacements {
    std::vector<Replacement> list;  ///< in order
    bool leaves_secrets = false;    ///< the record has others, which were not asked for
};

/// The known secrets in a record. Nothing if its body is damaged.
std::optional<Replacements> find_replacements(const LineParts& parts, redact::Redactor& redactor, Secrets which);

/// Quicker, for a record that is parsed already. It errs towards true.
bool may_hold_secret(const Record& record, redact::Redactor& redactor);

/// The body with the markers in it, and with a sighting for each. It refuses any other change, so the signer can use
/// it on replacements that it does not trust.
Result<std::string> apply_replacements(std::string_view body, std::span<const Replacement> replacements);

/// Puts markers in a text that is no record, such as a report. Nothing if it holds no known secret.
std::optional<std::string> scrub_text(std::string_view text, redact::Redactor& redactor, Secrets which = Secrets::All);

/// A log's line without its known secrets, and with no new note: for showing, or for a line that no longer verifies
/// anyway. A torn line keeps its length, which a later record vouches for. Nothing if it holds no known secret.
std::optional<std::string> mask_line(std::string_view line, redact::Redactor& redactor, Secrets which = Secrets::All);

}  // namespace aftertrace::record

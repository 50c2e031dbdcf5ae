#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "redact/file_kind.h"
#include "redact/literals.h"
#include "redact/values.h"
#include "redact/view.h"

namespace aftertrace::redact {

/// What gave a secret away. Where two matches cover the same text, the earlier in this list names the kind.
enum class Clue : std::uint8_t {
    Shape,    ///< the secret itself: a vendor's prefix, a key's armour, a user's pattern
    Context,  ///< its name, or its place in a header, URL or command
    Guess,    ///< a name that ids have too
    Memory,   ///< it was seen before
};

/// A stretch of a View's text that must go.
struct Match {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string_view kind;
    Clue clue = Clue::Shape;
    std::string_view name;
    std::size_t key_body = 0;  ///< for one line of a private key, 1 + its index in Scan::key_bodies
    Form form = Form::Setting;
    std::uint64_t encodes = 0;  ///< the digest of the known secret that it is base64, hex or a URL's form of
    bool by_place = false;      ///< only its provenance gave it away
    bool is_expected = false;   ///< it is in a text that was known to hold secrets
    std::string_view file;      ///< that its line is from, where the text says so
    FileKind file_kind = FileKind::Other;
};

/// The kind of a secret that only Memory found.
inline constexpr std::string_view kKnownKind = "known";

/// One text, and what the scanners have found in it.
struct Scan {
    explicit Scan(std::string_view original) : view(original) {}

    std::string_view text() const { return view.text(); }

    /// Adds the value as a match if, under this name and in this form, it is a secret.
    bool offer(const Name& name, std::size_t begin, std::size_t end, Form form);

    View view;
    std::vector<Match> matches;
    std::vector<std::string> key_bodies;
};

/// Runs every built-in scanner, in one pass over the text.
void find_secrets(Scan& scan);

/// A longer object key is text, and names nothing.
inline constexpr std::size_t kMaxKeyLength = 128;

/// Quick. Unless it holds, classify_name finds no hint.
bool has_name_keyword(std::string_view name);

/// For a value whose extent is known, such as a JSON string under its key. Looks into "Bearer …" and cookie lists.
bool scan_named_value(Scan& scan, const Name& name, std::size_t begin, std::size_t end, Form form);

/// If the name heads a column of a table, adds the secrets in the rows below.
void scan_column(Scan& scan, const Name& name, std::size_t name_end);

// Each scanner is called where one of its keywords starts, with the keyword's row in its table. It returns the
// position before which it need not be called again for that row, which keeps the whole pass linear.
std::size_t scan_assignment(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_auth_scheme(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_call(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_command(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_insert(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_key_armour(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_key_encoding(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_pattern(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_url(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_vendor_token(Scan& scan, std::size_t at, std::size_t row);
std::size_t scan_web_token(Scan& scan, std::size_t at, std::size_t row);

inline constexpr std::string_view kAuthSchemeKeywords = "bearer|basic ";
inline constexpr std::string_view kKeyArmourKeywords =
    "private key-|private key -|private key block-|secret key block-|static key v1-|private-lines:";
/// Base64 of "-----BEGIN", and of how OpenSSH, PKCS #8, RSA, EC and Ed25519 private keys start.
inline constexpr std::string_view kKeyEncodingKeywords =
    "LS0tLS1CRUdJTi|b3BlbnNzaC1rZXktdjE|IBADANBgkqhkiG|IBAAKC|IBAAKB|MHcCAQEE|MHQCAQEE|MIGkAgEBBD|AgEAMBMGByqG|"
    "MC4CAQAwBQYDK2V";

}  // namespace aftertrace::redact

#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "crypto/hash.h"
#include "redact/encodings.h"
#include "redact/known_file.h"
#include "redact/phrase_file.h"
#include "redact/scan.h"

namespace aftertrace::redact {

/// Whether a value is of a kind that Memory keeps for good: random, a passphrase, or a password that is no word.
bool can_be_remembered(std::string_view value);

/// Such as Summer2024!, which no program would have as a name.
bool is_plainly_password(std::string_view value);

/// One of those with a capital and a symbol, which is no folder, table or host either.
bool is_password_with_symbol(std::string_view value);

/// How sure it is that a value which someone wrote is a real secret, and so worth finding everywhere.
enum class Trust : std::uint8_t {
    None,     ///< in a test, a document or code
    Phrases,  ///< a long passphrase is, and so is a password that could be no identifier
    All,      ///< in a file or a variable that is there to hold secrets
};

/// Finds secrets again where nothing else gives them away.
class Memory {
public:
    Memory(const crypto::Key& key, const Directory* store) : key_(key), store_(store), file_(store), phrases_(store) {}

    std::string fingerprint(std::string_view secret) const;
    /// Of the secret that the match is, or is an encoding of.
    std::string fingerprint(const Match& match, std::string_view text) const;

    /// A long, random secret is remembered for good, and so is what it decodes to. Any other is remembered until the
    /// next value, unless it is a plain word. Returns whether it is now known for good.
    bool learn(std::string_view secret, Clue clue, Trust trust);

    /// Whether learn() has met it for the first time since start_value().
    bool is_new(const std::string& fingerprint) const { return new_.contains(fingerprint); }

    /// Adds a match for each remembered secret in the text, whether plain or encoded.
    void find_secrets(Scan& scan);

    /// A fact, of which only a keyed hash is kept. It is forgotten together with the secrets.
    bool has_mark(std::string_view fact);
    void add_mark(std::string_view fact);

    void start_value();
    void forget_weak() { weak_.clear(); }
    Status save();

private:
    enum class Learnt : std::uint8_t { No, Before, Now };

    std::uint64_t digest_of(std::string_view secret) const;
    std::uint32_t probe_of(std::string_view text, std::size_t anchor) const;
    std::uint32_t phrase_probe_of(std::string_view text, std::size_t start);
    KnownSecret mark_of(std::string_view fact) const;
    const std::vector<KnownSecret>& look_up(std::uint32_t probe);
    Learnt remember(std::string_view secret, Trust trust);
    Learnt remember_random(std::string_view secret);
    void confirm(std::string_view secret);
    bool is_mistaken(std::string_view value);

    void find_weak_secrets(Scan& scan) const;
    void find_phrases(Scan& scan);
    /// Returns the runs that may be base64 or hex.
    std::vector<Extent> find_random_secrets(Scan& scan);
    void find_in_decoded(Scan& scan, const Decoded& decoded);

    crypto::Key key_;
    const Directory* store_;
    KnownFile file_;
    PhraseFile phrases_;
    std::uint64_t phrase_factor_ = 0;
    std::unordered_multimap<std::uint32_t, KnownSecret> unsaved_;
    bool has_unsaved_secret_ = false;  ///< as opposed to marks
    std::vector<std::string> weak_;
    std::unordered_set<std::string> new_;
    std::vector<KnownSecret> found_;
};

}  // namespace aftertrace::redact

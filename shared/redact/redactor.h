#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/directory.h"
#include "config/node.h"
#include "crypto/hash.h"
#include "json/value.h"
#include "redact/look.h"

namespace aftertrace::redact {

class PlaceScanner;
class Round;
struct Provenance;

/// A secret that was replaced by the marker [REDACTED:<kind>:<fingerprint>].
struct Sighting {
    std::string kind;
    std::string fingerprint;
    std::string name;   ///< the variable, key, header or flag that named it, if one did
    std::string field;  ///< the top-level member of the value that held it
    std::string file;   ///< where the text says that its line is from, as a search or a diff does
    Look look = Look::Random;
    // These two are not stored.
    bool is_expected = false;  ///< it came from, or went to, a file or a program that is there to hold secrets
    bool is_new = false;       ///< the store did not know it

    bool operator==(const Sighting&) const = default;
};

/// A value that is safe to store. Only a Redactor can make one.
class Redacted {
public:
    const json::Value& value() const { return value_; }
    /// One for each secret and field.
    const std::vector<Sighting>& sightings() const { return sightings_; }

private:
    friend class Redactor;
    Redacted() = default;

    json::Value value_;
    std::vector<Sighting> sightings_;
};

/// A file's content that is safe to store: uncut, and unchanged outside its markers.
class RedactedText {
public:
    const std::string& text() const { return text_; }
    const std::vector<Sighting>& sightings() const { return sightings_; }

private:
    friend class Redactor;
    RedactedText() = default;

    std::string text_;
    std::vector<Sighting> sightings_;
};

/// Where a text holds a remembered secret, in any form.
struct KnownValue {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string fingerprint;
};

/// For one thread at a time.
class Redactor {
public:
    /// `store` holds the secrets seen before, may be null, and must outlive the redactor.
    /// `config` is the root of config.toml; whatever is wrong in it, the built-in patterns apply.
    Redactor(const crypto::Key& key, const Directory* store, const config::Node& config);
    Redactor(Redactor&&) noexcept;
    Redactor& operator=(Redactor&&) noexcept;
    ~Redactor();

    /// `read` gives the fingerprints of values to leave as they are. It is called once, when first needed.
    void leave_alone(std::function<std::set<std::string>()> read);

    /// Redacts every string and key, then cuts the value down to the size limits.
    Redacted redact(json::Value value);
    Redacted redact(json::Value value, const Provenance& provenance);

    /// The same, but nothing if no secret gives itself away in it. Then the remembered ones were not looked for.
    std::optional<Redacted> learn(json::Value value, const Provenance& provenance);

    /// For a text that stands alone, such as a name. It is not cut, and a UUID or a tool use id is left as it is.
    std::string redact_text(std::string_view text);

    /// Takes the path as a clue, and learns the secrets. The path may be empty.
    RedactedText redact_file(std::string_view path, std::string_view content);

    /// Sorted and apart. It runs no scanner, and learns nothing.
    std::vector<KnownValue> find_known(std::string_view text);

    /// For a value that a person says is a secret. False if it is too short or too plain to be looked for.
    bool learn_value(std::string_view value);

    /// As in a marker.
    std::string fingerprint(std::string_view value) const;

    /// A fact, of which only a keyed hash is kept. It is saved and forgotten together with the secrets.
    bool has_mark(std::string_view fact);
    void add_mark(std::string_view fact);

    /// Adds the secrets learnt since the last call to the store's. Until then they are known in memory only.
    Status save_learnt();

private:
    struct State;
    /// `first` is the value's first round, still to be rewritten.
    Redacted finish(json::Value& value, Round&& first, PlaceScanner& places);

    std::unique_ptr<State> state_;
};

/// Whether some string of the value may hold a generated one. Quick, and true for any that is long.
bool holds_random_word(const json::Value& value);

}  // namespace aftertrace::redact

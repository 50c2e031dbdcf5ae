#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/directory.h"
#include "config/node.h"
#include "crypto/hash.h"
#include "json/value.h"

namespace aftertrace::redact {

/// A secret that was replaced by the marker [REDACTED:<kind>:<fingerprint>].
struct Sighting {
    std::string kind;
    std::string fingerprint;
    std::string name;   ///< the variable, key, header or flag that named it, if one did
    std::string field;  ///< the top-level member of the value that held it

    bool operator==(const Sighting&) const = default;
};

/// A value that is safe to store. Only a Redactor can make one.
class Redacted {
public:
    const json::Value& value() const { return value_; }
    /// One for each secret and field, up to 256.
    const std::vector<Sighting>& sightings() const { return sightings_; }

private:
    friend class Redactor;
    Redacted() = default;

    json::Value value_;
    std::vector<Sighting> sightings_;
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

    /// Redacts every string and key, then cuts the value down to the size limits.
    Redacted redact(json::Value value);

    /// For a text that stands alone, such as a name. It is not cut, and a UUID or a tool use id is left as it is.
    std::string redact_text(std::string_view text);

    /// Adds the secrets learnt since the last call to the store's. Until then they are known in memory only.
    Status save_learnt();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace aftertrace::redact

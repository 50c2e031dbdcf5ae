#pragma once

#include <functional>
#include <string>
#include <vector>

#include "record/chain.h"
#include "record/record.h"
#include "redact/redactor.h"

namespace aftertrace::record {

/// An item of a body's `secrets` array.
struct SecretUse {
    redact::Sighting sighting;
    bool from_file = false;  ///< a real secret, from a file, a secret store or the environment
};

std::vector<SecretUse> secrets_of(const json::Value& body);

/// A redacted record that waits for its place in a chain: the only thing that a log accepts.
class Entry {
public:
    /// Adds what the store knows of a secret.
    using Describe = std::function<SecretUse(const redact::Sighting&)>;

    /// The redactor also cleans the head, whose names and ids come from outside too.
    Entry(Head head, const redact::Redacted& body, redact::Redactor& redactor, const Describe& describe = {});

    const Head& head() const { return head_; }
    /// At most redact::kMaxSightings.
    const std::vector<SecretUse>& secrets() const { return secrets_; }
    /// The redacted body, as JSON.
    const std::string& body() const { return body_; }

    /// Adds this record's line, with its newline, to `lines`, and moves `chain` on to it.
    void append_line(std::string& lines, ChainHead& chain) const;

private:
    Head head_;
    std::vector<SecretUse> secrets_;
    std::string body_;
    Salt salt_;
    crypto::Digest commitment_{};
};

}  // namespace aftertrace::record

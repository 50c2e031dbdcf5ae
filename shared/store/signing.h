#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/directory.h"
#include "config/node.h"
#include "crypto/signature.h"
#include "json/value.h"

// The layout of a signed line, and where the keys are. docs/bundle.md gives the layout.
namespace aftertrace::store {

inline constexpr const char* kSystemSettingsFile = "/etc/aftertrace/signer.toml";

/// The store's file that holds dev mode's private key.
inline constexpr const char* kSigningKeyFile = "signing.key";

/// The [signer] table of kSystemSettingsFile, or of `config` if there is no such file. Nothing means dev mode.
Result<std::optional<config::Node>> signer_table(const config::Node& config);

/// From the kSigningKeyFile in `folder`.
Result<crypto::SigningKey> signing_key(const Directory& folder, IfMissing if_missing);

/// A line whose signature holds under the key that it names. Whether to trust that key is the reader's business.
struct SignedLine {
    json::Value fields;
    crypto::PublicKey key{};
};

/// The error completes a sentence whose subject is the line.
Result<SignedLine> read_signed_line(std::string_view line, std::string_view type);
std::string write_signed_line(const crypto::SigningKey& key, std::string_view type, json::Object members);

}  // namespace aftertrace::store

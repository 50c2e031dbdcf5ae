#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/environment.h"
#include "config/node.h"
#include "crypto/signature.h"
#include "store/signing.h"

// `config` is always the root of config.toml.
namespace aftertrace::evidence {

/// Who holds the signing key: this user, or aftertrace-signer as another user.
enum class Mode : std::uint8_t { Dev, System };
constexpr auto enum_names(Mode) {
    return names("dev", "system");
}

using store::kSigningKeyFile;
using store::kSystemSettingsFile;

struct SignerSettings {
    std::string socket;
    std::uint32_t uid = 0;
    crypto::PublicKey public_key{};
    std::string file;  ///< where these were read
};

/// The [signer] table of kSystemSettingsFile, or of config.toml if there is no such file. Nothing means dev mode.
Result<std::optional<SignerSettings>> signer_settings(const config::Node& config);

/// The same, for a caller that has not read config.toml. Lines of it that do not parse are passed over, as in the hook.
Result<std::optional<SignerSettings>> signer_settings(const Locations& locations);

Result<std::uint32_t> parse_user_id(const config::Node& node);

/// Reads one [signer] table.
Result<SignerSettings> parse_signer_settings(const config::Node& table);

/// Whether the signer answers on its socket, as the configured user and with the configured key.
Status probe_signer(const SignerSettings& signer);

}  // namespace aftertrace::evidence

#include "store/signing.h"

#include <cerrno>

#include "base/text.h"
#include "config/toml.h"
#include "crypto/hash.h"
#include "json/parse.h"
#include "json/write.h"

namespace aftertrace::store {
namespace {

constexpr std::int64_t kStatementVersion = 1;
constexpr std::string_view kDomain = "aftertrace statement\n";
constexpr std::string_view kSignatureStart = R"(,"sig":")";
constexpr std::string_view kSignatureEnd = "\"}";
constexpr std::size_t kSignatureDigits = 2 * sizeof(crypto::Signature);

}  // namespace

Result<std::optional<config::Node>> signer_table(const config::Node& config) {
    const auto text = read_file(kSystemSettingsFile);
    if (!text && text.error().code == ENOENT) {
        const config::Node* table = config.find("signer");
        return table == nullptr ? std::nullopt : std::optional(*table);
    }
    RETURN_IF_ERROR(text);
    ASSIGN_OR_RETURN(const config::Node system, config::parse_toml(*text, kSystemSettingsFile));
    const config::Node* table = system.find("signer");
    if (table == nullptr) {
        return fail("{}: the [signer] table is missing; `aftertrace-signer init` prints it", kSystemSettingsFile);
    }
    return *table;
}

Result<crypto::SigningKey> signing_key(const Directory& folder, IfMissing if_missing) {
    auto text = folder.read(kSigningKeyFile);
    if (!text && text.error().code == ENOENT && if_missing == IfMissing::Create) {
        RETURN_IF_ERROR(folder.create(kSigningKeyFile, to_hex(crypto::random_bytes<sizeof(crypto::Key)>()) + "\n"));
        text = folder.read(kSigningKeyFile);
    }
    RETURN_IF_ERROR(text);
    crypto::Key seed{};
    if (!from_hex(trim(*text), seed)) {
        return fail("{} is damaged: it should hold 64 hex digits", folder.path_of(kSigningKeyFile));
    }
    return crypto::SigningKey(seed);
}

Result<SignedLine> read_signed_line(std::string_view line, std::string_view type) {
    const std::size_t cut = line.rfind(kSignatureStart);
    SignedLine read{.fields = json::parse(line).value_or(json::Value())};
    crypto::Signature signature{};
    if (cut == kNowhere || line.size() - cut != kSignatureStart.size() + kSignatureDigits + kSignatureEnd.size() ||
        !from_hex(read.fields["sig"].string(), signature) || !from_hex(read.fields["key"].string(), read.key) ||
        read.fields["type"].string() != type) {
        return fail("is damaged");
    }
    if (!crypto::signature_holds(read.key, std::string(kDomain).append(line.substr(0, cut)), signature)) {
        return fail("does not match its signature");
    }
    if (read.fields["v"].integer() != kStatementVersion) {
        return fail("was written by a newer aftertrace");
    }
    return read;
}

std::string write_signed_line(const crypto::SigningKey& key, std::string_view type, json::Object members) {
    members.insert(members.begin(), {{"v", kStatementVersion}, {"type", type}});
    members.push_back({"key", to_hex(key.public_key())});
    std::string line = json::write(std::move(members));
    line.pop_back();
    const crypto::Signature signature = key.sign(std::string(kDomain).append(line));
    return line.append(kSignatureStart).append(to_hex(signature)).append(kSignatureEnd);
}

}  // namespace aftertrace::store

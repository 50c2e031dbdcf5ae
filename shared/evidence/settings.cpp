#include "evidence/settings.h"

#include <limits>

#include "base/text.h"
#include "config/main_file.h"
#include "config/toml.h"

namespace aftertrace::evidence {
namespace {

Result<const config::Node*> required(const config::Node& table, std::string_view key) {
    const config::Node* node = table.find(key);
    if (node == nullptr) {
        return table.error(fmt::format("{} is missing; `aftertrace-signer init` prints the whole table", key));
    }
    return node;
}

}  // namespace

Result<std::uint32_t> parse_user_id(const config::Node& node) {
    const auto number = parse_integer(node.scalar);
    if (!number || *number < 0 || *number >= std::numeric_limits<std::uint32_t>::max()) {
        return node.error("expected a numeric user id, as `id -u NAME` prints it");
    }
    return static_cast<std::uint32_t>(*number);
}

Result<SignerSettings> parse_signer_settings(const config::Node& table) {
    RETURN_IF_ERROR(table.allow_keys({"socket", "uid", "public_key"}));
    SignerSettings settings;
    settings.file = table.file ? *table.file : "";
    ASSIGN_OR_RETURN(const config::Node* socket, required(table, "socket"));
    ASSIGN_OR_RETURN(settings.socket, socket->text());
    if (!settings.socket.starts_with('/')) {
        return socket->error("expected an absolute path");
    }
    ASSIGN_OR_RETURN(const config::Node* uid, required(table, "uid"));
    ASSIGN_OR_RETURN(settings.uid, parse_user_id(*uid));
    ASSIGN_OR_RETURN(const config::Node* key, required(table, "public_key"));
    if (!from_hex(to_lower(key->scalar), settings.public_key)) {
        return key->error("expected 64 hex digits in quotes");
    }
    return settings;
}

Result<std::optional<SignerSettings>> signer_settings(const config::Node& config) {
    ASSIGN_OR_RETURN(const auto table, store::signer_table(config));
    if (!table) {
        return std::nullopt;
    }
    return parse_signer_settings(*table);
}

Result<std::optional<SignerSettings>> signer_settings(const Locations& locations) {
    if (locations.config.empty()) {
        return signer_settings(config::Node{});
    }
    return signer_settings(config::salvage_toml(config::main_file_path(locations)).root);
}

}  // namespace aftertrace::evidence

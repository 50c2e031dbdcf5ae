#include "signer/service_settings.h"

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "config/toml.h"
#include "json/write.h"

namespace aftertrace::signer {
namespace {

constexpr double kMebibyte = 1024 * 1024;

Status read_service(const config::Node& table, ServiceSettings& settings) {
    RETURN_IF_ERROR(table.allow_keys({"state", "approvers", "quota_mib"}));
    if (const config::Node* state = table.find("state")) {
        ASSIGN_OR_RETURN(settings.state, state->text());
    }
    if (const config::Node* approvers = table.find("approvers")) {
        if (approvers->type != config::Node::Type::Array) {
            return approvers->error("expected a list of numeric user ids, such as [1000]");
        }
        for (const config::Node& approver : approvers->children) {
            ASSIGN_OR_RETURN(settings.approvers.emplace_back(), evidence::parse_user_id(approver));
        }
    }
    if (const config::Node* quota = table.find("quota_mib")) {
        constexpr double kAsGoodAsNone = 1e12;
        ASSIGN_OR_RETURN(const double mebibytes, quota->amount());
        settings.quota_bytes = static_cast<std::uint64_t>(std::min(mebibytes, kAsGoodAsNone) * kMebibyte);
    }
    return {};
}

}  // namespace

Result<ServiceSettings> ServiceSettings::load(const std::string& path) {
    ASSIGN_OR_RETURN(const std::string text, read_file(path));
    ASSIGN_OR_RETURN(const config::Node root, config::parse_toml(text, path));
    RETURN_IF_ERROR(root.allow_keys({"signer", "service"}));
    const config::Node* signer = root.find("signer");
    if (signer == nullptr) {
        return fail("{}: the [signer] table is missing; `aftertrace-signer init` prints it", path);
    }
    ServiceSettings settings;
    ASSIGN_OR_RETURN(settings.signer, evidence::parse_signer_settings(*signer));
    if (const config::Node* service = root.find("service")) {
        RETURN_IF_ERROR(read_service(*service, settings));
    }
    return settings;
}

std::string ServiceSettings::to_toml() const {
    // JSON's strings and lists are also TOML's.
    return fmt::format(
        "[signer]\nsocket = {}\nuid = {}\npublic_key = \"{}\"\n\n[service]\nstate = {}\napprovers = {}\n"
        "quota_mib = {}\n",
        json::write(signer.socket), signer.uid, to_hex(signer.public_key), json::write(state),
        json::write(json::array_of(approvers)), static_cast<double>(quota_bytes) / kMebibyte);
}

}  // namespace aftertrace::signer

#include "doctor/doctor.h"

#include <algorithm>

#include "clients/install.h"
#include "config/main_file.h"
#include "doctor/checks.h"

namespace aftertrace::doctor {
namespace {

bool with_library(const Context& context) {
    return context.library.has_value();
}

CheckResults check_recording(const Context& context) {
    return context.ask_clients([](const ClientAudit& each) { return each.audit->check_recording(); });
}

CheckResults check_confinement(const Context& context) {
    return context.ask_clients([](const ClientAudit& each) { return each.audit->check_confinement(); });
}

constexpr clients::Check<Context> kChecks[] = {
    {.run = check_recording},
    {"live-capture", with_library, check_live_capture, "No session of the last week was missed"},
    {"transcript-retention", with_library, check_retention, "No unrecorded transcript is due for deletion"},
    {"session-logs", nullptr, check_logs, "Every session's log can be read"},
    {"unpriced-models", with_library, check_unpriced_models, "Every model that was used has a price"},
    {"config", nullptr, check_config, "config.toml, prices.toml and rules.toml are valid or absent"},
    {"store-modes", nullptr, check_store_modes, "The store is private to this user"},
    {"store-space", nullptr, check_free_space, "The store's disk has room"},
    {"file-history", nullptr, check_history, ""},
    {"secret-memory", nullptr, check_secret_memory, "Secrets that were seen once are remembered"},
    {"store-reach", nullptr, check_store_reach, "Deny rules and the sandbox keep the agent out of the store"},
    {"signing-key", nullptr, check_signing_key, "The signing key is kept from the agent"},
    {.run = check_confinement},
    {"project-tokens", nullptr, check_project_tokens, "No token was found in the project"},
};

/// The default one stands in when there is none.
std::vector<const clients::Client*> installed_clients(const Locations& locations) {
    std::vector<const clients::Client*> installed;
    for (const clients::Client* client : clients::all_clients()) {
        if (clients::is_installed(*client, locations)) {
            installed.push_back(client);
        }
    }
    return installed.empty() ? std::vector{&clients::default_client()} : installed;
}

Result<library::Library> refreshed_library(const Locations& locations) {
    ASSIGN_OR_RETURN(library::Library library, library::Library::open(locations));
    RETURN_IF_ERROR(library.refresh());
    return library;
}

}  // namespace

CheckResults Context::ask_clients(const std::function<CheckResults(const ClientAudit&)>& ask) const {
    CheckResults all;
    for (const ClientAudit& each : clients) {
        for (CheckResult& result : ask(each)) {
            result.client = each.client->profile().id;
            all.push_back(std::move(result));
        }
    }
    return all;
}

Result<CheckResults> examine(const Subject& subject, const clients::Client* only) {
    const config::Salvaged config = config::salvage_toml(config::main_file_path(subject.locations));
    std::vector<ClientAudit> audits;
    const auto audited = only == nullptr ? installed_clients(subject.locations) : std::vector{only};
    const bool any_records = std::ranges::any_of(
        audited, [&subject](const clients::Client* each) { return clients::has_our_hooks(*each, subject.locations); });
    for (const clients::Client* client : audited) {
        // A person may choose to record one client and not another.
        Subject own = subject;
        own.must_record = client == audited.front() && !any_records;
        ASSIGN_OR_RETURN(auto audit, client->audit(own, config.root));
        audits.push_back({client, std::move(audit)});
    }
    return clients::run_checks<Context>(kChecks,
                                        {subject, config, std::move(audits), refreshed_library(subject.locations)});
}

Result<json::Value> settings_in_force(const Subject& subject, const clients::Client& client) {
    const config::Salvaged config = config::salvage_toml(config::main_file_path(subject.locations));
    ASSIGN_OR_RETURN(const auto audit, client.audit(subject, config.root));
    return clients::scratch_redactor(config.root).redact(audit->confinement()).value();
}

}  // namespace aftertrace::doctor

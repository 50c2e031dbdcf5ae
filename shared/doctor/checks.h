#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "clients/client.h"
#include "config/toml.h"
#include "doctor/doctor.h"
#include "library/library.h"

// What the checks share. doctor.cpp has the table that names and orders them.
namespace aftertrace::doctor {

using clients::about;
using clients::CheckResults;

struct ClientAudit {
    const clients::Client* client = nullptr;
    std::unique_ptr<clients::Audit> audit;
};

/// What was read before any check runs.
struct Context : Subject {
    const config::Salvaged& config;
    std::vector<ClientAudit> clients;
    Result<library::Library> library;

    /// What `ask` gives for each client, one after the other.
    CheckResults ask_clients(const std::function<CheckResults(const ClientAudit&)>& ask) const;
};

CheckResults check_live_capture(const Context& context);
CheckResults check_retention(const Context& context);
CheckResults check_logs(const Context& context);
CheckResults check_unpriced_models(const Context& context);

CheckResults check_store_modes(const Context& context);
CheckResults check_free_space(const Context& context);
CheckResults check_secret_memory(const Context& context);
CheckResults check_store_reach(const Context& context);
CheckResults check_signing_key(const Context& context);

CheckResults check_history(const Context& context);
CheckResults check_config(const Context& context);
CheckResults check_project_tokens(const Context& context);

}  // namespace aftertrace::doctor

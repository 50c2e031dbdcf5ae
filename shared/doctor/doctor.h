#pragma once

#include "clients/audit.h"
#include "clients/client.h"

namespace aftertrace::doctor {

using clients::CheckResult;
using clients::Grade;
using Subject = clients::AuditSubject;

/// Audits the installation and the clients' settings. It changes no setting and appends no record.
Result<clients::CheckResults> examine(const Subject& subject, const clients::Client* only = nullptr);

/// The sandbox and permission settings in force, redacted.
Result<json::Value> settings_in_force(const Subject& subject, const clients::Client& client);

}  // namespace aftertrace::doctor

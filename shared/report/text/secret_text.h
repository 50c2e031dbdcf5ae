#pragma once

#include <string>

#include "analysis/secret_flows.h"

namespace aftertrace::report {

/// "DEPLOY_TOKEN (token, 3f9c0a71be42)"
std::string secret_title(const analysis::SecretFlow& flow);

/// "read from .env", "sent to api.example"
std::string flow_step_text(const analysis::FlowStep& step);

/// Whether to rotate it, why, and where its value still is.
std::string secret_advice(const analysis::SecretFlow& flow);

}  // namespace aftertrace::report

#include "clients/audit.h"

namespace aftertrace::clients {

CheckResult about(Grade verdict, std::string_view file, std::string_view key, std::string_view problem,
                  std::string fix) {
    return {.verdict = verdict,
            .file = std::string(file),
            .key = std::string(key),
            .message = fmt::format("{}: {}{}{}", file, key, key.empty() ? "" : " ", problem),
            .fix = std::move(fix)};
}

redact::Redactor scratch_redactor(const config::Node& config) {
    return {crypto::random_bytes<sizeof(crypto::Key)>(), nullptr, config};
}

}  // namespace aftertrace::clients

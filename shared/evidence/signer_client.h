#pragma once

#include <functional>
#include <string>
#include <vector>

#include "evidence/ledger.h"
#include "evidence/wire.h"

namespace aftertrace::evidence {

/// Asked now and then during a wait.
using Cancelled = std::function<bool()>;

/// Talks to aftertrace-signer, and to nothing else that may sit at its socket.
class SignerClient {
public:
    static constexpr Millis kUsualTimeout = 5 * kSecond;

    /// Asks about the records of `user`, which only that user, an approver or the administrator may do.
    SignerClient(SignerSettings settings, std::uint32_t user) : settings_(std::move(settings)), user_(user) {}

    const SignerSettings& settings() const { return settings_; }

    /// The error's code is ETIMEDOUT or ECANCELED when no reply came, and 0 when the signer refused.
    Result<json::Value> ask(Operation operation, json::Object request, Millis timeout = kUsualTimeout,
                            const Cancelled& cancelled = {}) const;

    Result<std::vector<std::string>> sessions() const;
    Result<Statements> statements(const std::string& session, Millis timeout = kUsualTimeout) const;

    /// Hands over the signer's copy of a log, in batches of whole lines.
    Status read_copy(const std::string& session, const std::function<Status(std::string_view lines)>& take) const;

private:
    SignerSettings settings_;
    std::uint32_t user_;
};

}  // namespace aftertrace::evidence

#include <unistd.h>

#include <cerrno>

#include "approvals/channel.h"
#include "approvals/statements.h"

namespace aftertrace::approvals {
namespace {

class SystemChannel final : public ApprovalChannel {
public:
    explicit SystemChannel(evidence::SignerSettings signer) : signer_(std::move(signer), geteuid()) {}

    Result<std::string> wait(const HeldCall& held, const evidence::Cancelled& cancelled) const override {
        const Millis timeout = held.expires_at - now() + kAnswerGrace;
        const auto reply = signer_.ask(evidence::Operation::Hold, {{"held", write_held(held)}}, timeout, cancelled);
        if (!reply && (reply.error().code == ETIMEDOUT || reply.error().code == ECANCELED)) {
            return "";
        }
        RETURN_IF_ERROR(reply);
        return std::string((*reply)["answer"].string());
    }

    Result<crypto::PublicKey> public_key() const override { return signer_.settings().public_key; }

    Result<std::vector<HeldCall>> waiting() const override {
        ASSIGN_OR_RETURN(const json::Value reply, signer_.ask(evidence::Operation::Held, {}));
        std::vector<HeldCall> calls;
        for (const json::Value& text : reply["held"].items()) {
            ASSIGN_OR_RETURN(calls.emplace_back(), read_held(text.string()));
        }
        return calls;
    }

    Status answer(const HeldCall& held, evidence::Verdict verdict) const override {
        RETURN_IF_ERROR(signer_.ask(evidence::Operation::Answer,
                                    {{"request", request_digest(held)}, {"verdict", name_of(verdict)}}));
        return {};
    }

    Result<std::vector<Allowance>> allowances() const override {
        ASSIGN_OR_RETURN(const json::Value reply, signer_.ask(evidence::Operation::Allowances, {}));
        std::vector<Allowance> found;
        for (const json::Value& line : reply["allowances"].items()) {
            if (auto allowance = read_allowance(line.string(), signer_.settings().public_key)) {
                found.push_back(*std::move(allowance));
            }
        }
        return found;
    }

    Status revoke(const SecretAndHost& pair) const override {
        RETURN_IF_ERROR(
            signer_.ask(evidence::Operation::Revoke, {{"fingerprint", pair.fingerprint}, {"host", pair.host}}));
        return {};
    }

private:
    evidence::SignerClient signer_;
};

}  // namespace

std::unique_ptr<ApprovalChannel> system_channel(evidence::SignerSettings signer) {
    return std::make_unique<SystemChannel>(std::move(signer));
}

}  // namespace aftertrace::approvals

#include "evidence/signer_client.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "base/text.h"
#include "json/parse.h"
#include "json/write.h"
#include "platform/system.h"

namespace aftertrace::evidence {
namespace {

constexpr int kPollPause = 100;

Failure no_reply(const SignerSettings& signer, std::string_view what, int code) {
    return Failure(Error{fmt::format("the signer at {} {}", signer.socket, what), code});
}

Result<Fd> connect_to(const SignerSettings& signer, Millis deadline) {
    constexpr Millis kBusyPause = 10;
    ASSIGN_OR_RETURN(Endpoint endpoint, Endpoint::at(signer.socket));
    while (!endpoint.connect()) {
        if (errno != EAGAIN || steady_now() >= deadline) {
            return fail_errno("reach the signer at", signer.socket);
        }
        sleep_for(kBusyPause);
    }
    ASSIGN_OR_RETURN(const platform::Peer peer, platform::peer_of(endpoint.socket.get()));
    if (peer.uid != signer.uid) {
        return no_reply(signer, fmt::format("runs as user {}, not as user {}", peer.uid, signer.uid), EPERM);
    }
    return std::move(endpoint.socket);
}

std::vector<std::string> strings_of(const json::Value& list) {
    std::vector<std::string> strings;
    for (const json::Value& item : list.items()) {
        strings.emplace_back(item.string());
    }
    return strings;
}

}  // namespace

Result<json::Value> SignerClient::ask(Operation operation, json::Object request, Millis timeout,
                                      const Cancelled& cancelled) const {
    request.insert(request.begin(), {{"v", kProtocolVersion}, {"op", name_of(operation)}, {"user", user_}});
    const std::string question = json::write(std::move(request)) + "\n";
    const Millis deadline = steady_now() + timeout;
    ASSIGN_OR_RETURN(const Fd socket, connect_to(settings_, deadline));

    std::size_t sent = 0;
    std::string reply;
    while (!reply.ends_with('\n')) {
        if (cancelled && cancelled()) {
            return no_reply(settings_, "was not waited for", ECANCELED);
        }
        if (steady_now() >= deadline) {
            return no_reply(settings_, "did not reply in time", ETIMEDOUT);
        }
        const bool sending = sent < question.size();
        pollfd ready{socket.get(), static_cast<short>(sending ? POLLOUT : POLLIN), 0};
        poll(&ready, 1, kPollPause);
        if (!(sending ? send_some(socket.get(), question, sent) : receive_some(socket.get(), reply))) {
            return no_reply(settings_, "closed the connection", ECONNRESET);
        }
    }
    ASSIGN_OR_RETURN(json::Value fields, json::parse(reply));
    if (fields["key"].string() != to_hex(settings_.public_key)) {
        return no_reply(settings_, fmt::format("has another key than {} names", settings_.file), EPERM);
    }
    if (fields.has("error")) {
        return fail("{}", fields["error"].string());
    }
    return fields;
}

Result<std::vector<std::string>> SignerClient::sessions() const {
    ASSIGN_OR_RETURN(const json::Value reply, ask(Operation::Sessions, {}));
    return strings_of(reply["sessions"]);
}

Result<Statements> SignerClient::statements(const std::string& session, Millis timeout) const {
    ASSIGN_OR_RETURN(const json::Value reply, ask(Operation::Statements, {{"session", session}}, timeout));
    return Statements{std::string(reply["head"].string()), std::string(reply["prune"].string()),
                      strings_of(reply["answers"])};
}

Status SignerClient::read_copy(const std::string& session,
                               const std::function<Status(std::string_view lines)>& take) const {
    for (std::uint64_t offset = 0;;) {
        ASSIGN_OR_RETURN(const json::Value reply, ask(Operation::Copy, {{"session", session}, {"offset", offset}}));
        const std::string_view lines = reply["lines"].string();
        if (lines.empty()) {
            return {};
        }
        RETURN_IF_ERROR(take(lines));
        offset += lines.size();
    }
}

Status probe_signer(const SignerSettings& signer) {
    RETURN_IF_ERROR(SignerClient(signer, geteuid()).ask(Operation::Hello, {}));
    return {};
}

}  // namespace aftertrace::evidence

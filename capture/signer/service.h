#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "approvals/approvals.h"
#include "evidence/wire.h"
#include "platform/system.h"
#include "signer/archive.h"
#include "signer/service_settings.h"

namespace aftertrace::signer {

using ConnectionId = std::uint64_t;

struct Reply {
    ConnectionId to = 0;
    std::string line;
};

/// Decides who may ask what, and answers. It knows nothing of sockets.
class Service {
public:
    Service(ServiceSettings settings, const evidence::StatementSigner& statement_signer)
        : settings_(std::move(settings)), statement_signer_(statement_signer) {}
    Service(const Service&) = delete;

    /// A hold gets no reply until someone answers it; an answer brings two.
    std::vector<Reply> handle(ConnectionId from, const platform::Peer& peer, std::string_view line);

    /// Withdraws the connection's hold, if it has one.
    void forget(ConnectionId connection) { waiting_.erase(connection); }

    /// An approver or the administrator.
    bool is_trusted(std::uint32_t uid) const;

private:
    struct Request {
        ConnectionId from = 0;
        platform::Peer peer;
        std::uint32_t user = 0;  ///< whose records it is about
        std::string session;
        json::Value fields;
    };
    struct Waiting {
        approvals::HeldCall held;
        std::string digest;
    };
    /// Null when the reply must wait.
    using Outcome = Result<json::Value>;

    Outcome dispatch(ConnectionId from, const platform::Peer& peer, std::string_view line);
    std::string line_for(const Outcome& outcome) const;
    bool is_administrator(std::uint32_t uid) const;
    bool is_approver(std::uint32_t uid) const;
    Result<Archive*> archive_of(std::uint32_t user);
    /// Those whose allowances this peer may see and revoke.
    std::vector<std::uint32_t> users_open_to(const platform::Peer& peer) const;

    Outcome hello(const Request& request);
    Outcome sessions(const Request& request);
    Outcome statements(const Request& request);
    Outcome append(const Request& request);
    Outcome copy(const Request& request);
    Outcome note_prune(const Request& request);
    Outcome hold(const Request& request);
    Outcome held(const Request& request);
    Outcome answer(const Request& request);
    Outcome allowances(const Request& request);
    Outcome revoke(const Request& request);
    Outcome prune(const Request& request);
    Outcome resolve(const Request& request);
    Outcome resolutions(const Request& request);
    Outcome scrub(const Request& request);

    ServiceSettings settings_;
    evidence::StatementSigner statement_signer_;
    std::map<std::uint32_t, Archive> archives_;
    std::map<ConnectionId, Waiting> waiting_;
    std::vector<Reply> replies_;
};

}  // namespace aftertrace::signer

#include "signer/server.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <new>
#include <vector>

#include "config/guard.h"
#include "platform/system.h"

namespace aftertrace::signer {
namespace {

constexpr std::size_t kLargestRequest = 16 * 1024 * 1024;
constexpr std::size_t kMaxBytesEachUser = 4 * kLargestRequest;
constexpr std::size_t kMaxConnectionsEachUser = 64;
/// Leaves room under the usual limit of 1,024 descriptors for approvers and for files.
constexpr std::size_t kMaxConnections = 700;
constexpr Millis kTransferTime = 10 * kSecond;
constexpr int kMaxPoll = 1000;

volatile std::sig_atomic_t stopping = 0;

struct Connection {
    enum class Stage : std::uint8_t { Receiving, Waiting, Sending };

    Fd socket;
    platform::Peer peer;
    Millis deadline = 0;
    Stage stage = Stage::Receiving;
    std::string bytes;  ///< the request, and then the reply
    std::size_t sent = 0;
};

struct Load {
    std::size_t connections = 0;
    std::size_t bytes = 0;
};

Result<Fd> listen_at(const std::string& path) {
    ASSIGN_OR_RETURN(const auto probe, evidence::Endpoint::at(path));
    if (probe.connect()) {
        return fail("something already listens at {}", path);
    }
    if (struct stat status{}; lstat(path.c_str(), &status) == 0 && S_ISSOCK(status.st_mode)) {
        unlink(path.c_str());
    }
    ASSIGN_OR_RETURN(auto endpoint, evidence::Endpoint::at(path));
    // Anyone may connect. What a client may do follows from its user id, which the kernel vouches for.
    const mode_t mask = umask(S_IXUSR | S_IXGRP | S_IXOTH);
    const bool bound = endpoint.bind();
    umask(mask);
    if (!bound || listen(endpoint.socket.get(), SOMAXCONN) != 0) {
        return fail_errno("listen at", path);
    }
    return std::move(endpoint.socket);
}

class Server {
public:
    Server(Fd listener, Service& service) : listener_(std::move(listener)), service_(service) {}

    void turn() {
        std::vector<pollfd> watched{{listener_.get(), POLLIN, 0}};
        for (const auto& entry : connections_) {
            const bool sending = entry.second.stage == Connection::Stage::Sending;
            watched.push_back({entry.second.socket.get(), static_cast<short>(sending ? POLLOUT : POLLIN), 0});
        }
        poll(watched.data(), watched.size(), kMaxPoll);
        const Millis polled_at = steady_now();
        auto entry = connections_.begin();
        for (std::size_t index = 1; index < watched.size(); ++index) {
            if (polled_at < entry->second.deadline &&
                (watched[index].revents == 0 || advance(entry->first, entry->second))) {
                ++entry;
            } else {
                service_.forget(entry->first);
                entry = connections_.erase(entry);
            }
        }
        for (std::size_t count = 0; count < kMaxConnectionsEachUser && accept_one(); ++count) {
        }
    }

private:
    Load load_of(std::uint32_t uid) const {
        Load load;
        for (const auto& entry : connections_) {
            if (entry.second.peer.uid == uid) {
                load.connections += 1;
                load.bytes += entry.second.bytes.size();
            }
        }
        return load;
    }

    /// False when nobody is waiting to connect.
    bool accept_one() {
        Fd socket(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
        if (!socket) {
            return false;
        }
        const auto peer = platform::peer_of(socket.get());
        if (peer && load_of(peer->uid).connections < kMaxConnectionsEachUser &&
            (connections_.size() < kMaxConnections || service_.is_trusted(peer->uid))) {
            connections_.emplace(++last_id_, Connection{std::move(socket), *peer, steady_now() + kTransferTime});
        }
        return true;
    }

    /// False when the connection is done with.
    bool advance(ConnectionId id, Connection& connection) {
        try {
            if (connection.stage == Connection::Stage::Sending) {
                return evidence::send_some(connection.socket.get(), connection.bytes, connection.sent) &&
                       connection.sent < connection.bytes.size();
            }
            // A waiting hook has nothing more to say, so any stir means that it has gone.
            return connection.stage == Connection::Stage::Receiving && receive(id, connection);
        } catch (const std::bad_alloc&) {
            return false;
        }
    }

    bool receive(ConnectionId id, Connection& connection) {
        if (!evidence::receive_some(connection.socket.get(), connection.bytes) ||
            connection.bytes.size() > kLargestRequest || load_of(connection.peer.uid).bytes > kMaxBytesEachUser) {
            return false;
        }
        if (!connection.bytes.ends_with('\n')) {
            return true;
        }
        connection.stage = Connection::Stage::Waiting;
        connection.deadline = steady_now() + config::kMaxHold + kMinute;
        for (Reply& reply : service_.handle(id, connection.peer, connection.bytes)) {
            if (const auto found = connections_.find(reply.to); found != connections_.end()) {
                found->second.stage = Connection::Stage::Sending;
                found->second.bytes = std::move(reply.line);
                found->second.deadline = steady_now() + kTransferTime;
            }
        }
        return true;
    }

    Fd listener_;
    Service& service_;
    std::map<ConnectionId, Connection> connections_;
    ConnectionId last_id_ = 0;
};

}  // namespace

Status serve(const std::string& socket_path, Service& service) {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    for (const int signal : {SIGTERM, SIGINT}) {
        std::signal(signal, [](int) { stopping = 1; });
    }
    ASSIGN_OR_RETURN(Fd listener, listen_at(socket_path));
    Server server(std::move(listener), service);
    while (stopping == 0) {
        server.turn();
    }
    unlink(socket_path.c_str());
    return {};
}

}  // namespace aftertrace::signer

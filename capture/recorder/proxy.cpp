#include "recorder/proxy.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <memory>
#include <system_error>
#include <thread>

namespace aftertrace::recorder {
namespace {

constexpr std::string_view kEndOfHead = "\r\n\r\n";
constexpr std::size_t kMaxHeadLength = 64 << 10;
constexpr int kMaxClients = 400;
constexpr time_t kConnectSeconds = 15;

std::uint16_t port_of(const Fd& socket) {
    // Both families keep the port at the same place.
    sockaddr_in6 address{};
    socklen_t length = sizeof address;
    getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &length);
    return ntohs(address.sin6_port);
}

bool receive(const Fd& socket, std::string& bytes) {
    std::array<char, 32 << 10> buffer;
    const ssize_t length = TEMP_FAILURE_RETRY(read(socket.get(), buffer.data(), buffer.size()));
    bytes.append(buffer.data(), length > 0 ? static_cast<std::size_t>(length) : 0);
    return length > 0;
}

void refuse(const Fd& client, std::string_view status, std::string_view why) {
    const std::string body = fmt::format("aftertrace: {}\n", why);
    const auto sent = write_all(client.get(), fmt::format("HTTP/1.1 {}\r\nContent-Type: text/plain\r\nContent-Length: "
                                                          "{}\r\nConnection: close\r\n\r\n{}",
                                                          status, body.size(), body));
    // Closing with a request's body unread would reset the connection and lose the answer.
    shutdown(client.get(), SHUT_WR);
    for (std::string unread; sent && receive(client, unread); unread.clear()) {
    }
}

bool is_local_ipv4(const std::uint8_t* bytes) {
    return bytes[0] == 0 || bytes[0] == 127 || (bytes[0] == 169 && bytes[1] == 254);
}

// This machine, or its link, where a cloud's metadata service is.
bool is_local(const addrinfo& candidate) {
    if (candidate.ai_family == AF_INET) {
        const auto* address = reinterpret_cast<const sockaddr_in*>(candidate.ai_addr);
        return is_local_ipv4(reinterpret_cast<const std::uint8_t*>(&address->sin_addr));
    }
    const in6_addr* address = &reinterpret_cast<const sockaddr_in6*>(candidate.ai_addr)->sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(address) || IN6_IS_ADDR_UNSPECIFIED(address) || IN6_IS_ADDR_LINKLOCAL(address) ||
           (IN6_IS_ADDR_V4MAPPED(address) && is_local_ipv4(&address->s6_addr[12]));
}

void limit_sending(const Fd& socket, time_t seconds) {
    const timeval limit{seconds, 0};
    setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

// Whoever owns a name under a wildcard chooses its address, so only an exact rule may lead to a local one.
Result<Fd> connect_to(const Destination& destination, NetworkPolicy::Match match) {
    addrinfo wanted{};
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    const int error = getaddrinfo(destination.host.c_str(), std::to_string(destination.port).c_str(), &wanted, &found);
    if (error != 0) {
        return Failure(Error{gai_strerror(error), EHOSTUNREACH});
    }
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
    Error failure{"it is a local address, which the policy must name exactly", EACCES};
    for (const addrinfo* candidate = found; candidate != nullptr; candidate = candidate->ai_next) {
        if (match != NetworkPolicy::Match::Exact && is_local(*candidate)) {
            continue;
        }
        Fd server(socket(candidate->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
        limit_sending(server, kConnectSeconds);
        if (server && connect(server.get(), candidate->ai_addr, candidate->ai_addrlen) == 0) {
            limit_sending(server, 0);
            return server;
        }
        const int code = errno == EINPROGRESS ? ETIMEDOUT : errno;
        failure = {std::strerror(code), code};
    }
    return Failure(failure);
}

void pump(const Fd& from, const Fd& to, std::string bytes) {
    const int on = 1;
    setsockopt(to.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    do {
        if (!write_all(to.get(), bytes)) {
            return;
        }
        bytes.clear();
    } while (receive(from, bytes));
    shutdown(to.get(), SHUT_WR);
}

// A server that ignores our "Connection: close" must still not get the client's next request.
std::string closing_response(const Fd& server) {
    std::string bytes;
    while (bytes.find("\r\n") == std::string::npos && bytes.size() < kMaxHeadLength && receive(server, bytes)) {
    }
    const std::size_t line_end = bytes.find("\r\n");
    const bool is_interim = bytes.starts_with("HTTP/1.1 1");
    if (line_end != std::string::npos && !is_interim) {
        bytes.insert(line_end, "\r\nConnection: close");
    }
    return bytes;
}

}  // namespace

Proxy::Proxy(Fd listener, NetworkPolicy policy, Queue& queue)
    : listener_(std::move(listener)), address_(proxy_address(listener_)), policy_(std::move(policy)), queue_(queue) {}

void Proxy::start() {
    std::thread([this] { accept_forever(); }).detach();
}

void Proxy::expect(const Fd& client, pid_t pid, std::uint64_t process) {
    if (client) {
        const std::lock_guard lock(mutex_);
        attempts_[port_of(client)] = {pid, process, ""};
    }
}

void Proxy::finish() {
    // With the clients gone, their requests are read at once. A connection, though, can take long.
    constexpr std::chrono::seconds kTimeToRead(2);
    constexpr std::chrono::milliseconds kTimeToConnect(200);
    const auto is_unread = [](const auto& entry) { return entry.second.destination.empty(); };
    std::unique_lock lock(mutex_);
    progressed_.wait_for(lock, kTimeToRead,
                         [&] { return std::none_of(attempts_.begin(), attempts_.end(), is_unread); });
    progressed_.wait_for(lock, kTimeToConnect, [this] { return attempts_.empty(); });
    for (const auto& entry : std::exchange(attempts_, {})) {
        Observation event = event_for(entry.second);
        event.pending = true;
        queue_.push(std::move(event));
    }
}

void Proxy::accept_forever() {
    while (true) {
        // Only accept() tells the port of a client that has reset the connection already.
        sockaddr_in peer{};
        socklen_t length = sizeof peer;
        Fd client(clients_ < kMaxClients
                      ? accept4(listener_.get(), reinterpret_cast<sockaddr*>(&peer), &length, SOCK_CLOEXEC)
                      : -1);
        if (!client) {
            sleep_for(10);
            continue;
        }
        ++clients_;
        try {
            std::thread([this, socket = std::move(client), port = ntohs(peer.sin_port)] {
                try {
                    serve(socket, port);
                } catch (const std::system_error&) {
                    // With no thread to be had, this one connection is dropped. The recording must go on.
                }
                --clients_;
            }).detach();
        } catch (const std::system_error&) {
            --clients_;
        }
    }
}

Observation Proxy::event_for(const Attempt& attempt) const {
    Observation event;
    event.op = Op::Connect;
    event.time = now();
    event.pid = attempt.pid;
    event.process = attempt.process;
    event.address = attempt.destination.empty() ? address_ : attempt.destination;
    event.proxied = true;
    return event;
}

/// Connects if the policy allows it, and records how that went.
Result<Fd> Proxy::reach(std::uint16_t client_port, const std::optional<ProxyRequest>& request) {
    std::unique_lock lock(mutex_);
    attempts_[client_port].destination =
        request ? host_and_port(request->destination.host, request->destination.port) : address_;
    const Attempt attempt = attempts_[client_port];
    progressed_.notify_all();
    Result<Fd> server = Failure(Error{"it is not an HTTP proxy request", EPROTO});
    if (request) {
        const NetworkPolicy::Match match = policy_.match(request->destination);
        if (match == NetworkPolicy::Match::None) {
            server = Failure(Error{"the policy does not allow it", EACCES});
        } else {
            lock.unlock();
            server = connect_to(request->destination, match);
            lock.lock();
        }
    }
    Observation event = event_for(attempt);
    if (!server) {
        event.error = error_name(server.error().code);
        event.blocked = server.error().code == EACCES;
        server.error().message.insert(0, attempt.destination + ": ");
    }
    attempts_.erase(client_port);
    queue_.push(std::move(event));
    progressed_.notify_all();
    return server;
}

void Proxy::serve(const Fd& client, std::uint16_t client_port) {
    std::string bytes;
    while (bytes.find(kEndOfHead) == std::string::npos && bytes.size() < kMaxHeadLength && receive(client, bytes)) {
    }
    const std::size_t end = bytes.find(kEndOfHead);
    const auto request = end == std::string::npos ? std::nullopt : parse_proxy_request(bytes.substr(0, end));
    const Result<Fd> server = reach(client_port, request);
    if (!request || !server) {
        const std::string_view failed = request ? "502 Bad Gateway" : "400 Bad Request";
        refuse(client, server.error().code == EACCES ? "403 Forbidden" : failed, server.error().message);
        return;
    }
    std::thread answers([&] {
        pump(*server, client,
             request->tunnel ? "HTTP/1.1 200 Connection established\r\n\r\n" : closing_response(*server));
    });
    pump(client, *server, request->forward + bytes.substr(end + kEndOfHead.size()));
    answers.join();
}

std::string proxy_address(const Fd& listener) {
    return host_and_port("127.0.0.1", port_of(listener));
}

}  // namespace aftertrace::recorder

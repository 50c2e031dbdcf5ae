#include "recorder/proxy.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>
#include <thread>

#include "recorder/proxy_request.h"

namespace aftertrace::recorder {
namespace {

constexpr std::string_view kEndOfHead = "\r\n\r\n";
constexpr std::size_t kLongestHead = 64 << 10;
constexpr int kMostClients = 400;
constexpr time_t kConnectSeconds = 15;

std::uint16_t port_of(const Fd& socket, decltype(&getsockname) get_address) {
    // Both families keep the port at the same place.
    sockaddr_in6 address{};
    socklen_t length = sizeof address;
    get_address(socket.get(), reinterpret_cast<sockaddr*>(&address), &length);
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
    if (match == NetworkPolicy::Match::None) {
        return Failure(Error{"the policy does not allow it", EACCES});
    }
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
    while (bytes.find("\r\n") == std::string::npos && bytes.size() < kLongestHead && receive(server, bytes)) {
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
    const std::lock_guard lock(mutex_);
    owners_[port_of(client, getsockname)] = {pid, process};
}

void Proxy::accept_forever() {
    while (true) {
        Fd client(clients_ < kMostClients ? accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC) : -1);
        if (!client) {
            sleep_for(10);
            continue;
        }
        ++clients_;
        try {
            std::thread([this, socket = std::move(client)] {
                try {
                    serve(socket);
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

Observation Proxy::event_for(const Fd& client) {
    Observation event;
    event.op = Op::Connect;
    event.proxied = true;
    const std::lock_guard lock(mutex_);
    auto owner = owners_.extract(port_of(client, getpeername));
    if (owner) {
        event.pid = owner.mapped().pid;
        event.process = owner.mapped().process;
    }
    return event;
}

void Proxy::serve(const Fd& client) {
    std::string bytes;
    while (bytes.find(kEndOfHead) == std::string::npos && bytes.size() < kLongestHead && receive(client, bytes)) {
    }
    Observation event = event_for(client);
    const std::size_t end = bytes.find(kEndOfHead);
    const auto request = end == std::string::npos ? std::nullopt : parse_proxy_request(bytes.substr(0, end));
    const Result<Fd> server = request ? connect_to(request->destination, policy_.match(request->destination))
                                      : Failure(Error{"it is not an HTTP proxy request", EPROTO});
    event.address = request ? host_and_port(request->destination.host, request->destination.port) : address_;
    event.time = now();
    if (!server) {
        event.error = error_name(server.error().code);
        event.blocked = server.error().code == EACCES;
    }
    queue_.push(event);
    if (!request || !server) {
        const std::string_view failed = request ? "502 Bad Gateway" : "400 Bad Request";
        refuse(client, event.blocked ? "403 Forbidden" : failed, event.address + ": " + server.error().message);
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
    return host_and_port("127.0.0.1", port_of(listener, getsockname));
}

}  // namespace aftertrace::recorder

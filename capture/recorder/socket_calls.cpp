#include "recorder/socket_calls.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

namespace aftertrace::recorder {
namespace {

constexpr std::uint64_t kMaxMessages = 1024;

template <class Address>
Address as(const sockaddr_storage& storage) {
    Address address{};
    std::memcpy(&address, &storage, sizeof address);
    return address;
}

std::string ip_text(int family, const void* address, in_port_t port) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(family, address, text.data(), text.size());
    return host_and_port(text.data(), ntohs(port));
}

void describe_unix(const Tracee& tracee, const sockaddr_un& address, std::size_t length, Observation& event) {
    const std::size_t used = std::min(length, sizeof address) - offsetof(sockaddr_un, sun_path);
    const std::string_view name(address.sun_path, used);
    if (name.starts_with('\0')) {
        const std::string_view padded = name.substr(0, name.find_last_not_of('\0') + 1);
        event.address = "unix:@" + std::string(padded.substr(padded.empty() ? 0 : 1));
    } else if (!name.empty()) {
        event.path = tracee.resolve(AT_FDCWD, name.substr(0, name.find('\0')), Follow::Yes).path;
        event.address = "unix:" + event.path;
    }
}

void add_destination(const Tracee& tracee, OpenCall& call, std::uint64_t pointer, std::uint64_t given_length) {
    sockaddr_storage storage{};
    const std::size_t length = std::min<std::size_t>(static_cast<socklen_t>(given_length), sizeof storage);
    Observation& event = call.events.emplace_back();
    event.op = call.kind->op;
    if (pointer == 0 || length < sizeof storage.ss_family) {
        return;
    }
    if (!tracee.read_bytes(pointer, &storage, length)) {
        call.unreadable = true;
        return;
    }
    // To connect() an unspecified family means "disconnect", but UDP sends to it as if it were IPv4.
    const bool taken_as_ipv4 = storage.ss_family == AF_UNSPEC && event.op == Op::Send;
    if (storage.ss_family == AF_INET || taken_as_ipv4) {
        const auto address = as<sockaddr_in>(storage);
        event.address = ip_text(AF_INET, &address.sin_addr, address.sin_port);
    } else if (storage.ss_family == AF_INET6) {
        const auto address = as<sockaddr_in6>(storage);
        event.address = ip_text(AF_INET6, &address.sin6_addr, address.sin6_port);
    } else if (storage.ss_family == AF_UNIX) {
        describe_unix(tracee, as<sockaddr_un>(storage), length, event);
    } else if (storage.ss_family != AF_UNSPEC && storage.ss_family != AF_NETLINK) {
        event.address = fmt::format("family:{}", storage.ss_family);
    }
}

void add_messages(const Tracee& tracee, OpenCall& call, std::uint64_t count) {
    for (std::uint64_t index = 0; index < std::min(count, kMaxMessages); ++index) {
        const auto message = tracee.read<msghdr>(call.argument(1) + index * sizeof(mmsghdr));
        if (!message) {
            call.unreadable = true;
            return;
        }
        add_destination(tracee, call, reinterpret_cast<std::uint64_t>(message->msg_name), message->msg_namelen);
    }
}

// Asking for SO_ERROR would take the answer away from the tracee.
int tcp_state(const Fd& socket) {
    tcp_info info{};
    socklen_t length = sizeof info;
    const bool known = getsockopt(socket.get(), IPPROTO_TCP, TCP_INFO, &info, &length) == 0;
    return known ? info.tcpi_state : int{TCP_SYN_SENT};
}

}  // namespace

bool SocketCalls::enter(const Tracee& tracee, OpenCall& call) const {
    switch (call.kind->shape) {
        case Shape::SocketError:
            return unsettled_.contains({tracee.process, call.descriptor(0)});
        case Shape::SendTo:
            add_destination(tracee, call, call.argument(4), call.argument(5));
            break;
        case Shape::SendMessage:
            add_messages(tracee, call, 1);
            break;
        case Shape::SendMessages:
            add_messages(tracee, call, static_cast<unsigned>(call.argument(2)));
            break;
        default:
            add_destination(tracee, call, call.argument(1), call.argument(2));
    }
    if (call.kind->shape == Shape::Bind) {
        // Only the file that a Unix socket leaves is of interest.
        call.events.front().address.clear();
    }
    return call.unreadable || std::any_of(call.events.begin(), call.events.end(),
                                          [](const Observation& event) { return !event.target().empty(); });
}

void SocketCalls::leave(const Tracee& tracee, std::uint64_t process, OpenCall& call, std::int64_t result) {
    const int error = result < 0 ? static_cast<int>(-result) : 0;
    if (call.kind->shape == Shape::SocketError) {
        if (error == 0) {
            settle(tracee, call);
        }
    } else if (call.kind->shape == Shape::Connect) {
        leave_connect(tracee, process, call, error);
    } else if (error != 0) {
        for (Observation& event : call.events) {
            event.pending = error == EINPROGRESS;
            event.error = event.pending ? "" : error_name(error);
        }
    } else if (call.kind->shape == Shape::SendMessages) {
        call.events.resize(std::min(call.events.size(), static_cast<std::size_t>(result)));
    }
}

void SocketCalls::leave_connect(const Tracee& tracee, std::uint64_t process, OpenCall& call, int error) {
    Observation& event = call.events.front();
    const std::pair key(tracee.process, call.descriptor(0));
    if (error == EALREADY || error == EISCONN) {
        call.events.clear();
        return;
    }
    unsettled_.erase(key);
    const bool under_way = error == EINPROGRESS || error == EINTR;
    if (proxy_ != nullptr && event.address == proxy_->address() && (error == 0 || under_way)) {
        // The proxy records where this one really goes.
        proxy_->expect(tracee.borrow(key.second), tracee.process, process);
        call.events.clear();
    } else if (under_way) {
        const int state = tcp_state(tracee.borrow(key.second));
        event.pending = state == TCP_SYN_SENT;
        event.error = state == TCP_CLOSE ? error_name(ECONNREFUSED) : "";
        if (event.pending) {
            unsettled_[key] = event.address;
        }
    } else if (error != 0) {
        event.error = error_name(error);
    }
}

// A program that connects without blocking asks for SO_ERROR to learn how it went.
void SocketCalls::settle(const Tracee& tracee, OpenCall& call) {
    const auto found = unsettled_.find({tracee.process, call.descriptor(0)});
    const int error = tracee.read<int>(call.argument(3)).value_or(0);
    if (found == unsettled_.end() || (error == 0 && tcp_state(tracee.borrow(call.descriptor(0))) == TCP_SYN_SENT)) {
        return;
    }
    Observation& event = call.events.emplace_back();
    event.op = Op::Connect;
    event.address = found->second;
    event.error = error == 0 ? "" : error_name(error);
    event.settles = true;
    unsettled_.erase(found);
}

void SocketCalls::forget(pid_t process) {
    unsettled_.erase(unsettled_.lower_bound({process, INT_MIN}), unsettled_.upper_bound({process, INT_MAX}));
}

}  // namespace aftertrace::recorder

#include "evidence/wire.h"

#include <algorithm>
#include <array>
#include <cerrno>

namespace aftertrace::evidence {
namespace {

bool try_again() {
    return errno == EAGAIN || errno == EINTR;
}

}  // namespace

Result<Endpoint> Endpoint::at(const std::string& path) {
    Endpoint endpoint{Fd(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0))};
    if (!endpoint.socket) {
        return fail_errno("make a socket for", path);
    }
    if (path.size() >= sizeof(endpoint.address.sun_path)) {
        return fail("{} is too long for a socket's path", path);
    }
    endpoint.address.sun_family = AF_UNIX;
    std::copy(path.begin(), path.end(), endpoint.address.sun_path);
    return endpoint;
}

bool Endpoint::connect() const {
    return ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

bool Endpoint::bind() const {
    return ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

bool send_some(int socket, std::string_view bytes, std::size_t& sent) {
    const ssize_t count = send(socket, bytes.data() + sent, bytes.size() - sent, MSG_NOSIGNAL);
    if (count < 0) {
        return try_again();
    }
    sent += static_cast<std::size_t>(count);
    return true;
}

bool receive_some(int socket, std::string& received) {
    std::array<char, 64 * 1024> buffer{};
    const ssize_t count = recv(socket, buffer.data(), buffer.size(), 0);
    if (count <= 0) {
        return count < 0 && try_again();
    }
    received.append(buffer.data(), static_cast<std::size_t>(count));
    return true;
}

}  // namespace aftertrace::evidence

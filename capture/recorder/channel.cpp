#include "recorder/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace aftertrace::recorder {
namespace {

constexpr std::size_t kMaxMessageLength = 8192;

struct Envelope {
    explicit Envelope(std::string& text) : content{text.data(), text.size()} {
        header.msg_iov = &content;
        header.msg_iovlen = 1;
        header.msg_control = control.data();
        header.msg_controllen = control.size();
    }

    iovec content;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{};
};

}  // namespace

Result<std::pair<Channel, Channel>> Channel::open() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return fail_errno("start", "the tracer");
    }
    return std::pair(Channel(ends[0]), Channel(ends[1]));
}

void Channel::send(std::string_view text, const Fd& attached) const {
    std::string copy(text);
    Envelope envelope(copy);
    if (attached) {
        const int descriptor = attached.get();
        cmsghdr* control = CMSG_FIRSTHDR(&envelope.header);
        control->cmsg_level = SOL_SOCKET;
        control->cmsg_type = SCM_RIGHTS;
        control->cmsg_len = CMSG_LEN(sizeof descriptor);
        std::memcpy(CMSG_DATA(control), &descriptor, sizeof descriptor);
    } else {
        envelope.header.msg_controllen = 0;
    }
    sendmsg(socket_.get(), &envelope.header, MSG_NOSIGNAL);
}

Channel::Message Channel::receive() const {
    Message message{std::string(kMaxMessageLength, '\0')};
    Envelope envelope(message.text);
    const ssize_t length = TEMP_FAILURE_RETRY(recvmsg(socket_.get(), &envelope.header, MSG_CMSG_CLOEXEC));
    message.text.resize(length > 0 ? static_cast<std::size_t>(length) : 0);
    if (const cmsghdr* control = CMSG_FIRSTHDR(&envelope.header); length > 0 && control != nullptr) {
        int descriptor = -1;
        std::memcpy(&descriptor, CMSG_DATA(control), sizeof descriptor);
        message.attached = Fd(descriptor);
    }
    return message;
}

}  // namespace aftertrace::recorder

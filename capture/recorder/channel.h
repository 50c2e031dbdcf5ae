#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "base/file.h"

namespace aftertrace::recorder {

/// One end of the line over which the command's process and the tracer's get ready.
class Channel {
public:
    struct Message {
        std::string text;
        Fd attached;
    };

    static Result<std::pair<Channel, Channel>> open();

    /// `text` must not be empty.
    void send(std::string_view text, const Fd& attached = {}) const;

    /// The text is empty once the other end is gone.
    Message receive() const;

    void close() { socket_ = Fd(); }

private:
    explicit Channel(int socket) : socket_(socket) {}

    Fd socket_;
};

}  // namespace aftertrace::recorder

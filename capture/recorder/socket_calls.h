#pragma once

#include <map>
#include <string>
#include <utility>

#include "recorder/proxy.h"
#include "recorder/system_calls.h"

namespace aftertrace::recorder {

/// Decodes the calls that reach out over sockets.
class SocketCalls {
public:
    /// `proxy` is null when the network is left alone.
    explicit SocketCalls(Proxy* proxy) : proxy_(proxy) {}

    static bool handles(const SystemCall& kind) { return kind.shape >= Shape::Connect; }

    /// False if there is nothing to record.
    bool enter(const Tracee& tracee, OpenCall& call) const;
    void leave(const Tracee& tracee, std::uint64_t process, OpenCall& call, std::int64_t result);

    void forget(pid_t process);

private:
    void leave_connect(const Tracee& tracee, std::uint64_t process, OpenCall& call, int error);
    void settle(const Tracee& tracee, OpenCall& call);

    Proxy* proxy_;
    /// The addresses of connections under way, by process and descriptor.
    std::map<std::pair<pid_t, int>, std::string> unsettled_;
};

}  // namespace aftertrace::recorder

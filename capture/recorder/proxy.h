#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "base/file.h"
#include "recorder/observation.h"
#include "recorder/policy.h"

namespace aftertrace::recorder {

/// An HTTP proxy that listens in the command's private network and connects from ours.
/// Its threads last as long as the process, and so must it.
class Proxy {
public:
    Proxy(Fd listener, NetworkPolicy policy, Queue& queue);

    void start();

    /// As the command sees it.
    const std::string& address() const { return address_; }

    /// Says which process is behind a socket that has just connected to the proxy.
    void expect(const Fd& client, pid_t pid, std::uint64_t process);

private:
    struct Owner {
        pid_t pid = 0;
        std::uint64_t process = 0;
    };

    void accept_forever();
    void serve(const Fd& client);
    Observation event_for(const Fd& client);

    Fd listener_;
    std::string address_;
    NetworkPolicy policy_;
    Queue& queue_;
    std::atomic<int> clients_ = 0;
    std::mutex mutex_;
    std::map<std::uint16_t, Owner> owners_;  ///< by the client's port
};

std::string proxy_address(const Fd& listener);

}  // namespace aftertrace::recorder

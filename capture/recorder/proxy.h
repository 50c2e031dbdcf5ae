#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "base/file.h"
#include "recorder/proxy_request.h"
#include "recorder/queue.h"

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

    /// Once the last process has gone, records the connections that are still being made, as pending.
    void finish();

private:
    /// A connection to the proxy that has yet to be recorded.
    struct Attempt {
        pid_t pid = 0;
        std::uint64_t process = 0;
        std::string destination;  ///< empty until the proxy sets out to reach it
    };

    void accept_forever();
    void serve(const Fd& client, std::uint16_t client_port);
    Result<Fd> reach(std::uint16_t client_port, const std::optional<ProxyRequest>& request);
    Observation event_for(const Attempt& attempt) const;

    Fd listener_;
    std::string address_;
    NetworkPolicy policy_;
    Queue& queue_;
    std::atomic<int> clients_ = 0;
    std::mutex mutex_;
    std::condition_variable progressed_;
    std::map<std::uint16_t, Attempt> attempts_;  ///< by the client's port
};

std::string proxy_address(const Fd& listener);

}  // namespace aftertrace::recorder

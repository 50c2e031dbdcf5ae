#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "recorder/policy.h"

namespace aftertrace::recorder {

struct ProxyRequest {
    Destination destination;
    bool tunnel = false;
    std::string forward;  ///< the head to send on, for plain HTTP
};

/// Takes CONNECT host:port, or any method with an http:// URL. `head` excludes the blank line that ends it.
std::optional<ProxyRequest> parse_proxy_request(std::string_view head);

}  // namespace aftertrace::recorder

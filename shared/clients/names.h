#pragma once

#include <string>
#include <string_view>
#include <vector>

// What a client is called in answers and on the command line. `stored` is what a record's head says.
namespace aftertrace::clients {

/// An agent that merely runs the default client's hooks.
inline constexpr std::string_view kOtherAgent = "other";

/// Never empty.
std::string shown_id(std::string_view stored);

/// Of the clients that have a folder here.
std::vector<std::string> client_ids();

}  // namespace aftertrace::clients

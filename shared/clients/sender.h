#pragma once

#include <string>

#include "clients/client.h"

namespace aftertrace::clients {

struct Sender {
    const Client* client = nullptr;  ///< who can read the payload, and answer it
    std::string stored_id;
};

/// `named` is the client of the hook's command line, or null. Agents copy one another's hook entries, so one that
/// names no client can be run by any.
Sender sender_of(const json::Value& payload, const Client* named);

}  // namespace aftertrace::clients

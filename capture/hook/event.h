#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clients/client.h"
#include "config/toml.h"
#include "store/writer.h"

namespace aftertrace::hook {

/// What the hook's command line says.
struct Invocation {
    const clients::Client* client = nullptr;  ///< null leaves it to the payload
    Locations locations;
    std::string event_hint;  ///< for a payload that does not name its event
    bool guarded = false;
};

/// Not redacted.
struct DecodedCall {
    call::Request request;
    call::Response response;
};

/// One run of the hook, after its payload was recorded or could not be. record_input() makes all of it, and the later
/// steps only append through the writer.
struct Event {
    const clients::Client& client;
    Locations locations;
    config::Salvaged config;
    clients::EventRole role;
    std::string session;  ///< as stored
    std::string project;  ///< where the client began, while the payload's folder follows the agent's `cd`
    std::string transcript;
    std::optional<record::Draft> call;  ///< whole and unredacted, and kept only for the guard
    std::optional<store::Writer> writer;
    std::vector<record::Entry> entries;  ///< what the payload became
    std::vector<DecodedCall> decoded;    ///< parallel to the entries
    Status recorded;                     ///< an error too when the payload was oversize or not JSON
};

}  // namespace aftertrace::hook

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/clock.h"
#include "json/value.h"
#include "session/index.h"

namespace aftertrace::session {

struct Tokens {
    std::int64_t input = 0;
    std::int64_t output = 0;
    std::int64_t cache_write_5m = 0;
    std::int64_t cache_write_1h = 0;
    std::int64_t cache_read = 0;
    std::int64_t web_searches = 0;

    std::int64_t total() const { return input + output + cache_write_5m + cache_write_1h + cache_read; }
    Tokens& operator+=(const Tokens& other);
    /// Never below zero.
    Tokens& operator-=(const Tokens& other);
};

/// Tokens that share one price.
struct Charge {
    std::string model;
    Tokens tokens;
    bool fast = false;
    bool us_only = false;
};

/// One response of a model. It has several charges when an advisor or a fallback model took part.
struct Response {
    std::uint64_t id_hash = 0;
    Millis time = 0;
    std::vector<Charge> charges;
    Index agent = kNone;
    bool inherited = false;
    bool unfinished = false;         ///< its counts are those with which it began
    std::uint64_t request_hash = 0;  ///< tells apart responses to which a relay gave one id; 0 when unknown
};

/// A client's running total, which includes calls that leave no response in the transcript.
struct RunningTotal {
    Millis time = 0;
    std::vector<Charge> charges;
    Millis since = 0;     ///< when the first run that it counts began; 0 when unknown
    Millis duration = 0;  ///< of all the runs that it counts
};

struct Usage {
    SharedVector<Response> responses;
    std::vector<RunningTotal> totals;
    /// In a fork: the parent's running total at the time, which this session's totals include.
    RunningTotal inherited_total;
    double reported_usd = 0;       ///< another recorder's figure, for a session with no token counts
    std::vector<Millis> restarts;  ///< when the client is known to have been started again
    bool known_missing = false;    ///< a record says that some usage was never reported
    IdIndex response_ids;
};

std::vector<Charge> charges_from(const json::Value& body);
std::int64_t total_tokens(const std::vector<Charge>& charges);

}  // namespace aftertrace::session

#include "session/usage.h"

#include <algorithm>
#include <array>

namespace aftertrace::session {
namespace {

constexpr std::array kClasses{&Tokens::input,          &Tokens::output,     &Tokens::cache_write_5m,
                              &Tokens::cache_write_1h, &Tokens::cache_read, &Tokens::web_searches};

}  // namespace

Tokens& Tokens::operator+=(const Tokens& other) {
    for (const auto count : kClasses) {
        this->*count += other.*count;
    }
    return *this;
}

Tokens& Tokens::operator-=(const Tokens& other) {
    // Some totals do not say how long their cache writes last, so only the sum of the two classes can be trusted.
    const std::int64_t writes =
        std::max<std::int64_t>(cache_write_5m + cache_write_1h - other.cache_write_5m - other.cache_write_1h, 0);
    for (const auto count : kClasses) {
        this->*count = std::max<std::int64_t>(this->*count - other.*count, 0);
    }
    cache_write_1h = std::min(cache_write_1h, writes);
    cache_write_5m = writes - cache_write_1h;
    return *this;
}

std::vector<Charge> charges_from(const json::Value& body) {
    std::vector<Charge> charges;
    charges.reserve(body["charges"].items().size());
    for (const json::Value& item : body["charges"].items()) {
        charges.push_back(
            {.model = std::string(item["model"].string()),
             .tokens = {item["input"].integer(), item["output"].integer(), item["cache_write_5m"].integer(),
                        item["cache_write_1h"].integer(), item["cache_read"].integer(), item["web_searches"].integer()},
             .fast = item["fast"].is_true(),
             .us_only = item["us_only"].is_true()});
    }
    return charges;
}

std::int64_t total_tokens(const std::vector<Charge>& charges) {
    std::int64_t total = 0;
    for (const Charge& charge : charges) {
        total += charge.tokens.total();
    }
    return total;
}

}  // namespace aftertrace::session

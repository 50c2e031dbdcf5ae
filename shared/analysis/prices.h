#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "session/usage.h"

namespace aftertrace::analysis {

/// USD per million tokens.
struct Price {
    double input = 0;
    double output = 0;
    double cache_write_5m = 0;
    double cache_write_1h = 0;
    double cache_read = 0;
    double fast_multiplier = 1;     ///< 0 where fast mode has no known price
    double long_context_above = 0;  ///< tokens in one request; 0 for a model with one tier
    double long_context_multiplier = 1;
    double long_context_output_multiplier = 0;  ///< 0 where output goes up as the rest does
};

/// The built-in table with the user's prices.toml laid over it.
class Prices {
public:
    static Prices built_in();
    static Result<Prices> load(const std::string& config_folder);

    enum class Scope { OneRequest, ManyRequests };

    /// At the price that held at `time`. Nothing for a model that is not in the table.
    std::optional<double> usd(const session::Charge& charge, Scope scope = Scope::OneRequest, Millis time = 0) const;

    /// What these tokens would cost on the most expensive model in the table.
    double highest_usd(const session::Tokens& tokens) const;

    /// By the moment from which each applies. The first is at 0.
    using Periods = std::map<Millis, Price>;

    struct Table {
        std::map<std::string, Periods, std::less<>> models;
        double us_only_multiplier = 1;
        double web_search = 0;
    };

private:
    explicit Prices(Table table) : table_(std::move(table)) {}

    Table table_;
};

/// A model's id without what a provider, a date or a context size adds to it.
std::string canonical_model(std::string_view model);

}  // namespace aftertrace::analysis

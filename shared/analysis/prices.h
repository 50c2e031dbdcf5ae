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
    double fast_multiplier = 1;
    double long_context_above = 0;  ///< tokens in one request; 0 for a model with one tier
    double long_context_multiplier = 1;
};

/// The built-in table with the user's prices.toml laid over it.
class Prices {
public:
    static Prices built_in();
    static Result<Prices> load(const std::string& config_folder);

    enum class Scope { OneRequest, ManyRequests };

    /// Nothing for a model that is not in the table.
    std::optional<double> usd(const session::Charge& charge, Scope scope = Scope::OneRequest) const;

    /// What these tokens would cost on the most expensive model in the table.
    double highest_usd(const session::Tokens& tokens) const;

    struct Table {
        std::map<std::string, Price, std::less<>> models;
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

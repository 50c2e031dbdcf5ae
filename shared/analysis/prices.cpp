#include "analysis/prices.h"

#include <algorithm>
#include <array>

#include "base/resources.h"
#include "base/text.h"
#include "config/toml.h"

namespace aftertrace::analysis {
namespace {

struct Field {
    std::string_view key;
    double Price::*member;
    bool required;
};

constexpr auto kFields = std::to_array<Field>({
    {"input", &Price::input, true},
    {"output", &Price::output, true},
    {"cache_write_5m", &Price::cache_write_5m, true},
    {"cache_write_1h", &Price::cache_write_1h, true},
    {"cache_read", &Price::cache_read, true},
    {"fast_multiplier", &Price::fast_multiplier, false},
    {"long_context_above", &Price::long_context_above, false},
    {"long_context_multiplier", &Price::long_context_multiplier, false},
    {"long_context_output_multiplier", &Price::long_context_output_multiplier, false},
});

/// Sets what `given` has in every period from `start` on, so a price with no date holds for all time.
Status apply_fields(Prices::Periods& periods, Millis start, const config::Node& given) {
    RETURN_IF_ERROR(
        given.allow_keys({"input", "output", "cache_write_5m", "cache_write_1h", "cache_read", "fast_multiplier",
                          "long_context_above", "long_context_multiplier", "long_context_output_multiplier", "from"}));
    const bool is_new = periods.empty();
    periods.try_emplace(start, is_new ? Price{} : std::prev(periods.upper_bound(start))->second);
    for (const Field& field : kFields) {
        const config::Node* value = given.find(field.key);
        if (value == nullptr && is_new && field.required) {
            return given.error(fmt::format("a new model needs a price for {}", field.key));
        }
        for (auto period = periods.find(start); value != nullptr && period != periods.end(); ++period) {
            ASSIGN_OR_RETURN(period->second.*field.member, value->amount("$"));
        }
    }
    return {};
}

Status apply_model(Prices::Table& table, const config::Node& model) {
    constexpr std::string_view kExample = R"(expected a table for each date, such as [models."NAME".from.2027-01-01])";
    Prices::Periods& periods = table.models[canonical_model(model.key)];
    RETURN_IF_ERROR(apply_fields(periods, 0, model));
    const config::Node* dates = model.find("from");
    if (dates == nullptr) {
        return {};
    }
    if (dates->type != config::Node::Type::Table) {
        return dates->error(kExample);
    }
    std::map<Millis, const config::Node*> changes;
    for (const config::Node& change : dates->children) {
        const Millis start = parse_rfc3339(change.key + "T00:00:00Z").value_or(0);
        if (start <= 0 || change.find("from") != nullptr) {
            return change.error(kExample);
        }
        changes[start] = &change;
    }
    for (const auto& [start, change] : changes) {
        RETURN_IF_ERROR(apply_fields(periods, start, *change));
    }
    return {};
}

Status apply(Prices::Table& table, const Result<config::Node>& file) {
    RETURN_IF_ERROR(file);
    RETURN_IF_ERROR(file->allow_keys({"models", "us_only_multiplier", "web_search"}));
    for (const config::Node& node : file->children) {
        if (node.key != "models") {
            ASSIGN_OR_RETURN((node.key == "web_search" ? table.web_search : table.us_only_multiplier),
                             node.amount("$"));
            continue;
        }
        if (node.type != config::Node::Type::Table) {
            return node.error("expected a table of models, such as [models.claude-opus-5]");
        }
        for (const config::Node& model : node.children) {
            RETURN_IF_ERROR(apply_model(table, model));
        }
    }
    return {};
}

Prices::Table built_in_table() {
    Prices::Table table;
    // A test holds that this cannot fail.
    (void)apply(table, config::parse_toml(resource("prices.toml"), "built-in prices"));
    return table;
}

}  // namespace

std::string canonical_model(std::string_view model) {
    constexpr std::string_view kBedrock = "anthropic.";
    constexpr std::size_t kDateLength = 8;
    if (const std::size_t prefix = model.find(kBedrock); prefix != std::string_view::npos) {
        model.remove_prefix(prefix + kBedrock.size());
    }
    model = model.substr(0, model.find('@'));
    for (const std::string_view suffix : {"[1m]", "-v1:0", "-v2:0", "-v1", "-v2"}) {
        model.remove_suffix(model.ends_with(suffix) ? suffix.size() : 0);
    }
    const std::size_t dash = model.rfind('-');
    const std::string_view last = model.substr(dash + 1);
    const bool dated =
        dash != std::string_view::npos && last.size() == kDateLength && std::all_of(last.begin(), last.end(), is_digit);
    return std::string(dated ? model.substr(0, dash) : model);
}

Prices Prices::built_in() {
    return Prices(built_in_table());
}

Result<Prices> Prices::load(const std::string& config_folder) {
    Table table = built_in_table();
    RETURN_IF_ERROR(apply(table, config::load_toml(config_folder + "/prices.toml")));
    return Prices(std::move(table));
}

double Prices::highest_usd(const session::Tokens& tokens) const {
    double highest = 0;
    for (const auto& entry : table_.models) {
        highest = std::max(highest, usd({entry.first, tokens}, Scope::ManyRequests, now()).value_or(0));
    }
    return highest;
}

std::optional<double> Prices::usd(const session::Charge& charge, Scope scope, Millis time) const {
    auto found = table_.models.find(charge.model);
    found = found != table_.models.end() ? found : table_.models.find(canonical_model(charge.model));
    if (found == table_.models.end()) {
        return std::nullopt;
    }
    const Price& price = std::prev(found->second.upper_bound(std::max<Millis>(time, 0)))->second;
    if (charge.fast && price.fast_multiplier == 0) {
        return std::nullopt;
    }
    const session::Tokens& tokens = charge.tokens;
    const auto at = [](std::int64_t count, double per_million) {
        return static_cast<double>(count) * per_million / 1e6;
    };
    const bool long_context = scope == Scope::OneRequest && price.long_context_above > 0 &&
                              static_cast<double>(tokens.total() - tokens.output) > price.long_context_above;
    const double rest_rise = long_context ? price.long_context_multiplier : 1;
    const bool output_differs = long_context && price.long_context_output_multiplier > 0;
    const double output_rise = output_differs ? price.long_context_output_multiplier : rest_rise;
    const double multiplier =
        (charge.fast ? price.fast_multiplier : 1) * (charge.us_only ? table_.us_only_multiplier : 1);
    const double rest = at(tokens.input, price.input) + at(tokens.cache_write_5m, price.cache_write_5m) +
                        at(tokens.cache_write_1h, price.cache_write_1h) + at(tokens.cache_read, price.cache_read);
    return multiplier * (rest * rest_rise + at(tokens.output, price.output) * output_rise) +
           static_cast<double>(tokens.web_searches) * table_.web_search;
}

}  // namespace aftertrace::analysis

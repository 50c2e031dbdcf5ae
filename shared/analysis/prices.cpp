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
});

Status apply_model(Prices::Table& table, const config::Node& model) {
    RETURN_IF_ERROR(model.allow_keys({"input", "output", "cache_write_5m", "cache_write_1h", "cache_read",
                                      "fast_multiplier", "long_context_above", "long_context_multiplier"}));
    const auto [entry, is_new] = table.models.try_emplace(canonical_model(model.key));
    for (const Field& field : kFields) {
        if (const config::Node* value = model.find(field.key)) {
            ASSIGN_OR_RETURN(entry->second.*field.member, value->amount("$"));
        } else if (is_new && field.required) {
            return model.error(fmt::format("a new model needs a price for {}", field.key));
        }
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
        highest = std::max(highest, usd({entry.first, tokens}, Scope::ManyRequests).value_or(0));
    }
    return highest;
}

std::optional<double> Prices::usd(const session::Charge& charge, Scope scope) const {
    auto found = table_.models.find(charge.model);
    found = found != table_.models.end() ? found : table_.models.find(canonical_model(charge.model));
    if (found == table_.models.end()) {
        return std::nullopt;
    }
    const Price& price = found->second;
    const session::Tokens& tokens = charge.tokens;
    const auto at = [](std::int64_t count, double per_million) {
        return static_cast<double>(count) * per_million / 1e6;
    };
    const bool long_context = scope == Scope::OneRequest && price.long_context_above > 0 &&
                              static_cast<double>(tokens.total() - tokens.output) > price.long_context_above;
    const double multiplier = (charge.fast ? price.fast_multiplier : 1) *
                              (charge.us_only ? table_.us_only_multiplier : 1) *
                              (long_context ? price.long_context_multiplier : 1);
    return multiplier * (at(tokens.input, price.input) + at(tokens.output, price.output) +
                         at(tokens.cache_write_5m, price.cache_write_5m) +
                         at(tokens.cache_write_1h, price.cache_write_1h) + at(tokens.cache_read, price.cache_read)) +
           static_cast<double>(tokens.web_searches) * table_.web_search;
}

}  // namespace aftertrace::analysis

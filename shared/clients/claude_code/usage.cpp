#include "clients/claude_code/usage.h"

#include <algorithm>

#include "clients/decoding.h"

namespace aftertrace::clients::claude_code {
namespace {

struct Counts {
    const json::Value& input;
    const json::Value& output;
    const json::Value& cache_write;
    const json::Value& cache_write_1h;
    const json::Value& cache_read;
    const json::Value& web_searches;
};

json::Value charge(std::string_view model, const Counts& counts) {
    const std::int64_t long_lived = std::min(token_count(counts.cache_write_1h), token_count(counts.cache_write));
    json::Value made =
        charge_of(model, {token_count(counts.input), token_count(counts.output),
                          token_count(counts.cache_write) - long_lived, long_lived, token_count(counts.cache_read)});
    if (token_count(counts.web_searches) > 0) {
        made.set("web_searches", token_count(counts.web_searches));
    }
    return made;
}

/// `request` is the response's top-level usage, whose speed and region hold for its iterations too.
json::Value charge_of_usage(std::string_view model, const json::Value& usage, const json::Value& request) {
    json::Value made =
        charge(model, {usage["input_tokens"], usage["output_tokens"], usage["cache_creation_input_tokens"],
                       usage["cache_creation"]["ephemeral_1h_input_tokens"], usage["cache_read_input_tokens"],
                       usage["server_tool_use"]["web_search_requests"]});
    const auto setting = [&](std::string_view key) { return (usage.has(key) ? usage : request)[key].string(); };
    if (setting("speed") == "fast" && usage["type"].string() != "advisor_message") {
        made.set("fast", true);
    }
    if (setting("inference_geo") == "us") {
        made.set("us_only", true);
    }
    return made;
}

void add_charges(json::Array& charges, std::string_view model, const json::Value& usage) {
    if (!usage.is_object()) {
        return;
    }
    json::Array fallbacks;
    for (const json::Value& iteration : usage["iterations"].items()) {
        const std::string_view type = iteration["type"].string();
        const std::string_view own_model = iteration["model"].is_string() ? iteration["model"].string() : model;
        if (type == "advisor_message" || type == "fallback_message") {
            (type == "advisor_message" ? charges : fallbacks).push_back(charge_of_usage(own_model, iteration, usage));
        }
    }
    if (fallbacks.empty()) {
        charges.push_back(charge_of_usage(model, usage, usage));
        return;
    }
    // Iterations count tokens only, so the response's searches would be lost with the usage that they replace.
    if (const std::int64_t searches = token_count(usage["server_tool_use"]["web_search_requests"]); searches > 0) {
        fallbacks.back().set("web_searches", searches);
    }
    charges.insert(charges.end(), fallbacks.begin(), fallbacks.end());
}

}  // namespace

json::Array charges_of_message(const json::Value& message) {
    const std::string_view model = message["model"].string();
    json::Array charges;
    add_charges(charges, model, message["usage"]);
    for (const json::Value& paused : message["pausedResponses"].items()) {
        add_charges(charges, paused["model"].is_string() ? paused["model"].string() : model,
                    paused.has("usage") ? paused["usage"] : paused);
    }
    std::erase_if(charges, [](const json::Value& made) { return made["model"].string() == "<synthetic>"; });
    return charges;
}

json::Array charges_of_cost_state(const json::Value& line) {
    return json::array_of(line["modelUsage"].members(), [](const json::Member& model) {
        const json::Value& usage = model.value;
        return charge(model.key, {usage["inputTokens"], usage["outputTokens"], usage["cacheCreationInputTokens"],
                                  usage["cacheCreationEphemeral1hInputTokens"], usage["cacheReadInputTokens"],
                                  usage["webSearchRequests"]});
    });
}

std::int64_t total_tokens(const json::Array& charges) {
    std::int64_t total = 0;
    for (const json::Value& made : charges) {
        for (const json::Member& member : made.members()) {
            total += member.value.integer();
        }
    }
    return total;
}

}  // namespace aftertrace::clients::claude_code

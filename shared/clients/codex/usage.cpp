#include "clients/codex/usage.h"

#include <algorithm>

#include "base/result.h"
#include "base/text.h"
#include "clients/decoding.h"

namespace aftertrace::clients::codex {

UsageMeter::UsageMeter(const json::Value& state)
    : thread_(state["thread"].string()),
      model_(state["model"].string()),
      total_(state["total"].integer()),
      fast_(state["fast"].is_true()),
      has_records_(state["has_records"].is_true()) {}

json::Value UsageMeter::state() const {
    return json::Object{
        {"thread", thread_}, {"model", model_}, {"total", total_}, {"fast", fast_}, {"has_records", has_records_}};
}

void UsageMeter::start_thread(const json::Value& meta) {
    thread_ = meta["id"].string();
    // Such a file goes on from another, whose total it repeats.
    has_records_ = has_records_ || meta.has("history_base");
}

void UsageMeter::apply_turn_context(const json::Value& context) {
    model_ = context["model"].string();
    awaits_context_ = false;
}

void UsageMeter::apply_settings(const json::Value& settings) {
    fast_ = is_one_of(settings["service_tier"].string(), {"priority", "fast"});
    if (model_.empty()) {
        model_ = settings["model"].string();
    }
}

std::optional<json::Value> UsageMeter::from_record(const json::Value& record) {
    has_records_ = true;
    if (!record["usage"].is_object()) {
        return std::nullopt;
    }
    // A change of model compacts before the turn. That runs on the old model, though its record names the new.
    const bool on_old_model = (awaits_context_ && !model_.empty()) || !record["model"].is_string();
    return body_of(record["response_id"].string(), on_old_model ? model_ : record["model"].string(), record["usage"]);
}

std::optional<json::Value> UsageMeter::from_count(const json::Value& info) {
    const json::Value& sums = info["total_token_usage"];
    const std::int64_t total = token_count(sums["input_tokens"]) + token_count(sums["output_tokens"]);
    if (has_records_ || total == 0 || std::exchange(total_, total) == total) {
        return std::nullopt;
    }
    // A fork's copy of the line gets the same id, which is how it is known for a copy.
    return body_of(fmt::format("{} at {}", thread_, total), model_, info["last_token_usage"]);
}

json::Value UsageMeter::body_of(std::string_view id, std::string_view model, const json::Value& usage) const {
    TokenCounts counts{.output = token_count(usage["output_tokens"]),
                       .cache_write_5m = token_count(usage["cache_write_input_tokens"]),
                       .cache_read = token_count(usage["cached_input_tokens"])};
    counts.input =
        std::max<std::int64_t>(token_count(usage["input_tokens"]) - counts.cache_read - counts.cache_write_5m, 0);
    json::Value charge = charge_of(model.empty() ? "unknown" : model, counts);
    if (fast_) {
        charge.set("fast", true);
    }
    return json::Object{{"line", id}, {"response", id}, {"charges", json::Array{std::move(charge)}}};
}

}  // namespace aftertrace::clients::codex

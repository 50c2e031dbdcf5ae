#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "json/value.h"

namespace aftertrace::clients::codex {

/// Follows the lines of a rollout that decide what each response cost.
class UsageMeter {
public:
    explicit UsageMeter(const json::Value& state);
    json::Value state() const;

    void start_thread(const json::Value& meta);
    void start_turn() { awaits_context_ = true; }
    void apply_turn_context(const json::Value& context);
    void apply_settings(const json::Value& settings);

    // Each gives the body of a usage record, or nothing for a line that is no news.
    std::optional<json::Value> from_record(const json::Value& record);
    /// For the running total of an older rollout.
    std::optional<json::Value> from_count(const json::Value& info);

private:
    json::Value body_of(std::string_view id, std::string_view model, const json::Value& usage) const;

    std::string thread_;  ///< the last that was named, which in lines that a fork copied is its parent
    std::string model_;
    std::int64_t total_ = 0;
    bool fast_ = false;
    bool has_records_ = false;
    bool awaits_context_ = false;
};

}  // namespace aftertrace::clients::codex

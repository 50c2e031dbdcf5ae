#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/codex/transcript_calls.h"
#include "clients/codex/usage.h"
#include "clients/transcripts.h"

namespace aftertrace::clients::codex {

/// From a `session_meta`: the thread that started this subagent. Empty for a session's own thread.
std::string_view parent_thread(const json::Value& meta);

/// Reads a rollout. Current ones have an item for all that happens, and older ones have events.
class LineParser final : public TranscriptParser {
public:
    explicit LineParser(TranscriptPart part);

    bool read(std::string_view text, std::vector<record::Draft>& drafts) override;
    void flush(std::vector<record::Draft>& /*drafts*/) override {}
    Millis first_time() const override { return first_time_; }
    Millis last_time() const override { return last_time_; }
    json::Value state() const override;

private:
    void read_meta(const json::Value& meta, LineContext& line);
    void read_response_item(const json::Value& item, const LineContext& line);
    void read_event(const json::Value& event, const LineContext& line);
    void read_older_event(const json::Value& event, const LineContext& line);
    void read_item(const json::Value& item, Millis started, const LineContext& line);

    /// `id` is null where the rollout has none.
    json::Value& add_text(record::Kind kind, const json::Value& id, std::string text, const LineContext& line);
    void add_prompt(const json::Value& id, std::string text, const LineContext& line);

    TranscriptPart part_;
    std::string agent_;
    std::string cwd_;
    std::string turn_;
    std::int64_t texts_in_turn_ = 0;
    std::int64_t first_own_line_ = 0;  ///< a subagent's file begins with copies of its parent's lines
    bool has_items_ = false;
    bool awaits_meta_ = false;
    std::optional<std::string> review_request_;  ///< set while a review runs
    Millis first_time_ = 0;
    Millis last_time_ = 0;
    UsageMeter usage_;
    CallReader calls_;
};

}  // namespace aftertrace::clients::codex

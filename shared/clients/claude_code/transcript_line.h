#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/transcripts.h"

namespace aftertrace::clients::claude_code {

class LineParser final : public TranscriptParser {
public:
    /// `agent` is empty for a session's main file.
    LineParser(TranscriptPart part, std::string agent)
        : part_(std::move(part)),
          agent_(std::move(agent)),
          last_time_(part_.last_time),
          describes_agent_(part_.from_start && !part_.is_main) {}

    /// Lines of no use here are skipped without being parsed.
    bool read(std::string_view text, std::vector<record::Draft>& drafts) override;
    void flush(std::vector<record::Draft>& drafts) override;
    Millis first_time() const override { return first_time_; }
    Millis last_time() const override { return last_time_; }

private:
    struct OpenCall {
        std::string tool;
        json::Value input;
        std::string cwd;
    };

    record::Draft start_draft(record::Kind kind, const json::Value& line) const;
    void read_user(json::Value& line, std::vector<record::Draft>& drafts);
    void read_result(json::Value& block, json::Value& line, std::vector<record::Draft>& drafts);
    void read_assistant(json::Value& line, std::vector<record::Draft>& drafts);
    void read_usage(const json::Value& line, std::vector<record::Draft>& drafts);

    TranscriptPart part_;
    std::string agent_;

    Millis first_time_ = 0;
    Millis last_time_;
    bool describes_agent_;  ///< until the subagent's start has been read
    std::map<std::string, OpenCall, std::less<>> open_calls_;
    std::optional<record::Draft> held_usage_;
};

}  // namespace aftertrace::clients::claude_code

#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clients/transcripts.h"

namespace aftertrace::clients::gemini_cli {

/// Reads a chat, in which a message is written again each time that it changes.
class LineParser final : public TranscriptParser {
public:
    explicit LineParser(TranscriptPart part);

    bool read(std::string_view text, std::vector<record::Draft>& drafts) override;
    void flush(std::vector<record::Draft>& drafts) override;
    Millis first_time() const override { return first_time_; }
    Millis last_time() const override { return last_time_; }

private:
    record::Draft start_draft(record::Kind kind, const json::Value& id) const;
    bool is_new(std::string_view what, std::string_view id);

    void read_note(const json::Value& line, std::vector<record::Draft>& drafts);
    void read_user(const json::Value& message, std::vector<record::Draft>& drafts);
    void read_copy(const json::Value& message, std::vector<record::Draft>& drafts);
    void read_reply(const json::Value& message, std::vector<record::Draft>& drafts);
    void read_call(const json::Value& call, std::vector<record::Draft>& drafts);

    TranscriptPart part_;
    std::string agent_;
    std::string cwd_;
    Millis first_time_ = 0;
    Millis last_time_ = 0;
    std::set<std::string> taken_;
    /// What a user message became, until the next message shows whether compression only copied it.
    std::vector<record::Draft> held_;
    bool is_copying_ = false;
};

}  // namespace aftertrace::clients::gemini_cli

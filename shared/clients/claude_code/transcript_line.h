#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clients/claude_code/prompt_queue.h"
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
    std::size_t lines_needed_again() const override { return lines_needed_; }
    Millis first_time() const override { return first_time_; }
    Millis last_time() const override { return last_time_; }

private:
    using Drafts = std::vector<record::Draft>;

    struct OpenCall {
        std::string tool;
        json::Value input;
        std::string cwd;
    };

    /// The response whose lines are being read.
    struct OpenResponse {
        json::Value id;
        std::string request;
        bool has_request_id = false;
        std::int64_t tokens_sent = 0;
        bool finished = false;
        bool had_result = false;
        std::string cwd;  ///< where its last command left off
    };

    struct LastPrompt {
        std::string line;
        std::string parent;
        Millis time = 0;
        bool answered = false;
    };

    // transcript_line.cpp
    bool read_one(std::string_view text, Drafts& drafts);
    bool read_joined(std::string_view text, Drafts& drafts);
    void read_line(json::Value& line, Drafts& drafts);
    void read_progress(json::Value& line, Drafts& drafts);
    record::Draft start_draft(record::Kind kind, const json::Value& line) const;
    record::Draft& add_mark(std::string_view mark, std::string_view text, const json::Value& line,
                            Drafts& drafts) const;

    // transcript_user.cpp
    void read_user(json::Value& line, Drafts& drafts);
    void read_user_text(std::string text, const json::Value& line, Drafts& drafts);
    void add_prompt(std::string text, const json::Value& line, Drafts& drafts);
    void add_prompt_at(Millis time, std::string text, const json::Value& line, Drafts& drafts);
    void add_queued_prompts(Millis before, Drafts& drafts);
    void begin_turn(const json::Value& line, Drafts& drafts);
    void read_result(json::Value& block, json::Value& line, Drafts& drafts);

    // transcript_assistant.cpp
    void read_assistant(const json::Value& line, Drafts& drafts);
    bool continues_response(const json::Value& line, std::int64_t tokens_sent) const;
    void read_usage(const json::Value& line, Drafts& drafts);
    void flush_usage(Drafts& drafts);
    void read_call(const json::Value& block, const json::Value& line, Drafts& drafts);
    void release_call(Drafts& drafts);

    // transcript_notes.cpp
    void read_note(std::string_view type, const json::Value& line, Drafts& drafts);
    void read_system(const json::Value& line, Drafts& drafts);
    void read_queue(const json::Value& line, Drafts& drafts);
    void read_attachment(const json::Value& line, Drafts& drafts);
    void read_total(const json::Value& line, Drafts& drafts);
    void read_rewind(const json::Value& line, Drafts& drafts);
    void add_rewind(std::string_view near_line, Millis time, Drafts& drafts) const;
    void flush_about(Drafts& drafts);

    TranscriptPart part_;
    std::string agent_;

    Millis first_time_ = 0;
    Millis last_time_;
    std::size_t lines_needed_ = 0;
    bool describes_agent_;  ///< until the subagent's start has been read

    std::map<std::string, OpenCall, std::less<>> open_calls_;
    std::set<std::string, std::less<>> started_calls_;
    /// A command can change the folder of the calls after it in one response, so these wait for its result.
    std::deque<record::Draft> waiting_calls_;
    std::string running_command_;
    std::optional<OpenResponse> response_;
    std::optional<record::Draft> held_usage_;

    LastPrompt last_prompt_;
    PromptQueue queue_;
    std::map<std::string, std::string> prompt_after_;  ///< the first prompt after each line
    std::set<std::size_t> notifications_;
    std::string title_;
    bool named_by_owner_ = false;
    std::string branch_;
    json::Value about_;  ///< what has changed since the last flush
    /// For the subagents whose lines this file relays; null for one that has a file of its own.
    std::map<std::string, std::unique_ptr<LineParser>, std::less<>> relayed_agents_;
};

void copy_member(const json::Value& from, std::string_view key, json::Value& to, std::string_view as);

}  // namespace aftertrace::clients::claude_code

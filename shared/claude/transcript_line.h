#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "record/record.h"

namespace aftertrace::claude {

/// Turns the lines of one transcript file into drafts. Each body has `line`, the id of the line that it came from.
class TranscriptParser {
public:
    /// `agent` is empty for a session's main file. `last_time` dates lines that have no time of their own.
    TranscriptParser(std::string session, std::string agent, record::Source source, Millis last_time = 0)
        : session_(std::move(session)), agent_(std::move(agent)), source_(source), last_time_(last_time) {}

    /// False for a line that is not a JSON object. Lines of no use here are skipped without being parsed.
    bool read(std::string_view text, std::vector<record::Draft>& drafts);

    /// Hands over the usage that was held back in case the response had more lines.
    void flush(std::vector<record::Draft>& drafts);

    /// The time on the file's first dated line, which in a fork can be later than the copied lines after it.
    Millis first_time() const { return first_time_; }
    Millis last_time() const { return last_time_; }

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

    std::string session_;
    std::string agent_;
    record::Source source_;
    Millis first_time_ = 0;
    Millis last_time_;
    std::map<std::string, OpenCall, std::less<>> open_calls_;
    std::optional<record::Draft> held_usage_;
};

}  // namespace aftertrace::claude

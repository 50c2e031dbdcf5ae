#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "clients/codex/cell.h"
#include "clients/codex/outcomes.h"
#include "record/record.h"

namespace aftertrace::clients::codex {

/// Items give a path as a percent-encoded file: URL.
std::string path_from_url(std::string_view url);

/// Where the drafts of one line go, and what they have in common.
struct LineContext {
    record::Head head;
    std::string_view cwd;
    bool has_items = false;  ///< the rollout has an item for each call in a cell
    std::vector<record::Draft>& drafts;

    record::Draft& add(record::Kind kind) const;
};

/// Makes one call and one result of the several lines that a rollout can have for each.
class CallReader {
public:
    explicit CallReader(const json::Value& state);
    json::Value state() const;

    /// The model's request.
    void read_request(const json::Value& request, const LineContext& line);
    /// What the model was told of it.
    void read_output(const json::Value& reply, const LineContext& line);

    // Codex's own account of a call that ended. `started` is 0 when it does not say.
    void read_command(const json::Value& item, Millis started, const LineContext& line);
    void read_patch(std::string_view id, const json::Value& item, const LineContext& line);
    void read_mcp(std::string_view id, const json::Value& invocation, const json::Value& result, bool failed,
                  const LineContext& line);
    /// For a tool that cannot be seen to fail.
    void read_plain(std::string_view id, std::string tool, json::Value input, const LineContext& line);

    /// An older rollout says no more of a command that was left running.
    void end_turn(const LineContext& line);

private:
    struct OpenCall {
        std::string tool;
        json::Value input;
        std::string cwd;
        std::string output;  ///< so far
        std::string polled;  ///< the id of the running call whose output this one fetches
        Millis started = 0;
        bool is_recorded = false;
        bool has_ended = false;
        bool has_inner_calls = false;
        std::vector<CellCall> unseen;  ///< of a cell: the calls that it spells out, and that have no item yet
    };

    static OpenCall decode_request(const json::Value& request, std::string_view cwd);
    static OpenCall decode_arguments(std::string tool, json::Value arguments, std::string_view cwd);
    static void record_call(std::string_view id, OpenCall& call, const LineContext& line);
    static record::Draft& record_result(std::string_view id, OpenCall& call, Ending ending, const LineContext& line);
    static void record_todos(const std::string& id, OpenCall& cell, const LineContext& line);
    static std::string record_inner(const std::string& id, const OpenCall& cell, std::size_t index, Ending ending,
                                    const LineContext& line);

    record::Draft& finish(std::string_view id, OpenCall told, Ending ending, const LineContext& line);
    void continue_call(const std::string& id, const json::Value& output, const LineContext& line);
    void record_unseen(const std::string& id, const OpenCall& cell, const json::Value& output, const LineContext& line);
    json::Value claim_from_cell(std::string_view command);

    std::map<std::string, OpenCall, std::less<>> open_;
    std::map<std::string, std::string, std::less<>> running_;      ///< the id of a call, by its handle
    std::map<std::string, std::string, std::less<>> interrupted_;  ///< the id made up for it, by its command
};

}  // namespace aftertrace::clients::codex

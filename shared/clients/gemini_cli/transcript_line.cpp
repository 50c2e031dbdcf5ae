#include "clients/gemini_cli/transcript_line.h"

#include <algorithm>
#include <iterator>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "call/plain_text.h"
#include "clients/decoding.h"
#include "clients/gemini_cli/client.h"
#include "clients/gemini_cli/outcomes.h"
#include "clients/gemini_cli/prompts.h"
#include "json/parse.h"

namespace aftertrace::clients::gemini_cli {
namespace {

using record::Draft;
using record::Kind;

std::string project_of_chat(const std::string& path) {
    const std::size_t end = path.rfind(kChatsFolder);
    return end == kNowhere ? "" : std::string(trim(read_file(path.substr(0, end) + "/.project_root").value_or("")));
}

/// Parts follow one another with nothing between.
std::string joined_parts(const json::Value& content) {
    std::string text(content.string());
    for (const json::Value& part : content.items()) {
        text += part["text"].string();
    }
    return text;
}

struct UserCommand {
    std::string_view command;
    std::string_view output;
};

std::optional<UserCommand> user_command_in(std::string_view text) {
    constexpr std::string_view kStart = "I ran the following shell command:\n```sh\n";
    constexpr std::string_view kMiddle = "\n```\n\nThis produced the following result:\n```\n";
    constexpr std::string_view kEnd = "\n```";
    const std::size_t middle = text.starts_with(kStart) ? text.find(kMiddle, kStart.size()) : kNowhere;
    if (middle == kNowhere) {
        return std::nullopt;
    }
    std::string_view output = text.substr(middle + kMiddle.size());
    output.remove_suffix(output.ends_with(kEnd) ? kEnd.size() : 0);
    return UserCommand{text.substr(kStart.size(), middle - kStart.size()), output};
}

json::Value charge_of_message(const json::Value& message) {
    const json::Value& tokens = message["tokens"];
    const std::int64_t cached = token_count(tokens["cached"]);
    // What tools add to a prompt is billed as input, and thoughts as output.
    return charge_of(
        message["model"].string(),
        {.input = std::max<std::int64_t>(token_count(tokens["input"]) - cached, 0) + token_count(tokens["tool"]),
         .output = token_count(tokens["output"]) + token_count(tokens["thoughts"]),
         .cache_read = cached});
}

/// In the shape that hooks give it.
json::Value output_of_call(const json::Value& call) {
    json::Value output = json::Object{};
    for (const json::Value& part : call["result"].items()) {
        const json::Value& response = part["functionResponse"]["response"];
        if (response.has("error")) {
            output.set("error", json::Object{{"message", response["error"]}});
        }
        if (response.is_object() && !output.has("llmContent")) {
            output.set("llmContent", response["output"]);
        }
    }
    if (call["status"].string() == "error" && !output.has("error")) {
        output.set("error", json::Object{{"message", call["resultDisplay"]}});
    }
    output.set("returnDisplay", call["resultDisplay"]);
    return output;
}

}  // namespace

LineParser::LineParser(TranscriptPart part)
    : part_(std::move(part)), cwd_(project_of_chat(part_.path)), last_time_(part_.last_time) {
    if (const std::string_view name = file_name_of(part_.path); !part_.is_main) {
        agent_ = name.substr(0, name.rfind('.'));
    }
}

bool LineParser::read(std::string_view text, std::vector<Draft>& drafts) {
    if (trim(text).empty()) {
        return true;
    }
    const auto parsed = json::parse_repairing(text);
    if (!parsed || !parsed->value.is_object()) {
        return false;
    }
    const json::Value& line = parsed->value;
    const std::string_view type = line["type"].string();
    last_time_ = parse_rfc3339(line[line.has("startTime") ? "startTime" : "timestamp"].string()).value_or(last_time_);
    first_time_ = first_time_ == 0 ? last_time_ : first_time_;
    if (type == "gemini" && !line.has("model") && !line.has("toolCalls") && line["content"].is_array()) {
        read_copy(line, drafts);
        return true;
    }
    if (!type.empty()) {
        flush(drafts);
    }
    if (type == "gemini") {
        read_reply(line, drafts);
    } else if (type == "user" && line["id"].is_string() && line.has("content")) {
        read_user(line, held_);
    } else {
        read_note(line, drafts);
    }
    return true;
}

void LineParser::flush(std::vector<Draft>& drafts) {
    std::ranges::move(std::exchange(held_, {}), std::back_inserter(drafts));
}

Draft LineParser::start_draft(Kind kind, const json::Value& id) const {
    return {.head = {.kind = kind, .source = part_.source, .time = last_time_, .agent = agent_},
            .body = json::Object{{"line", id}}};
}

bool LineParser::is_new(std::string_view what, std::string_view id) {
    return taken_.insert(fmt::format("{} {}", what, id)).second;
}

void LineParser::read_note(const json::Value& line, std::vector<Draft>& drafts) {
    const std::string text = joined_parts(line["content"]);
    if (line.has("$rewindTo")) {
        drafts.emplace_back(start_draft(Kind::Mark, line["$rewindTo"])).body.set("mark", "rewind");
    } else if (line["type"].string() == "info" && text == "Request cancelled.") {
        drafts.emplace_back(start_draft(Kind::Mark, line["id"])).body.set("mark", "interrupt");
    } else if (line["type"].string() == "info" && text.empty()) {
        // All that /compress leaves when its summary is of no use.
        drafts.emplace_back(start_draft(Kind::About, line["id"])).body.set("usage_missing", true);
    } else if (line["type"].string() == "error" && contains(text, "API Error")) {
        json::Value& body = drafts.emplace_back(start_draft(Kind::Mark, line["id"])).body;
        body.set("mark", "api_error");
        body.set("text", text);
    } else if (const json::Value& summary = line["$set"]["summary"]; summary.is_string() && part_.is_main) {
        json::Value& body = drafts.emplace_back(start_draft(Kind::About, to_rfc3339(last_time_))).body;
        body.set("title", summary);
        body.set("named_by", "client");
    }
}

void LineParser::read_user(const json::Value& message, std::vector<Draft>& drafts) {
    const std::string text = joined_parts(message["content"]);
    const json::Array& parts = message["content"].items();
    const bool is_result =
        std::ranges::any_of(parts, [](const json::Value& part) { return part.has("functionResponse"); });
    if (is_result || text.starts_with("<session_context>") || !is_new("user", message["id"].string())) {
        return;
    }
    Draft draft = start_draft(agent_.empty() ? Kind::Prompt : Kind::AgentStart, message["id"]);
    draft.body.set("cwd", cwd_);
    if (const auto typed = user_command_in(text)) {
        draft.head.kind = Kind::Call;
        draft.head.call = message["id"].string();
        draft.head.tool = kShellTool;
        draft.body.set("initiator", "user");
        Draft result = draft;
        result.head.kind = Kind::Result;
        result.head.outcome = record::Outcome::Unknown;
        result.call_input = draft.body.set("input", json::Object{{"command", typed->command}});
        result.body.set("output", json::Object{{"llmContent", typed->output}});
        drafts = {std::move(draft), std::move(result)};
        return;
    }
    draft.body.set("text", text);
    drafts = split_pasted_files(std::move(draft));
    if (message.has("displayContent")) {
        drafts.front().body.set("text", joined_parts(message["displayContent"]));
    }
}

/// Compression writes a summary in the user's name, then the recent turns again, with replies that have no model.
void LineParser::read_copy(const json::Value& message, std::vector<Draft>& drafts) {
    if (!std::exchange(held_, {}).empty() && !std::exchange(is_copying_, true)) {
        drafts.push_back(start_draft(Kind::Compaction, message["id"]));
        // Its own requests are in no file.
        drafts.emplace_back(start_draft(Kind::About, message["id"])).body.set("usage_missing", true);
    }
}

void LineParser::read_reply(const json::Value& message, std::vector<Draft>& drafts) {
    is_copying_ = false;
    const json::Value& id = message["id"];
    std::string thinking;
    for (const json::Value& thought : message["thoughts"].items()) {
        call::append_line(thinking, thought["subject"].string());
        call::append_line(thinking, thought["description"].string());
    }
    if (!thinking.empty() && is_new("thinking", id.string())) {
        drafts.emplace_back(start_draft(Kind::Thinking, id)).body.set("text", std::move(thinking));
    }
    if (std::string text = joined_parts(message["content"]); !trim(text).empty() && is_new("text", id.string())) {
        drafts.emplace_back(start_draft(Kind::Message, id)).body.set("text", std::move(text));
    }
    const std::string counts = fmt::format("{} {}", id.string(), message["tokens"]["total"].spelling());
    if (message["tokens"].is_object() && is_new("usage", counts)) {
        json::Value& body = drafts.emplace_back(start_draft(Kind::Usage, counts)).body;
        body.set("response", id);
        body.set("charges", json::Array{charge_of_message(message)});
    }
    for (const json::Value& call : message["toolCalls"].items()) {
        read_call(call, drafts);
    }
}

void LineParser::read_call(const json::Value& call, std::vector<Draft>& drafts) {
    Draft draft = start_draft(Kind::Call, call["id"]);
    draft.head.call = call["id"].string();
    draft.head.tool = call["name"].string();
    draft.body.set("cwd", cwd_);
    if (is_new("call", draft.head.call)) {
        json::Value& body = drafts.emplace_back(draft).body;
        body.set("input", call["args"]);
        body.set("pair_by_input", true);
    }
    const std::string_view status = call["status"].string();
    if (!is_one_of(status, {"success", "error", "cancelled"}) || !is_new("result", draft.head.call)) {
        return;
    }
    if (call["agentId"].is_string()) {
        draft.body.set("started_agent", call["agentId"]);
        Draft& start = drafts.emplace_back(start_draft(Kind::AgentStart, call["id"]));
        start.head.agent = call["agentId"].string();
        start.body.set("agent_type", call["args"]["agent_name"]);
    }
    draft.head.kind = Kind::Result;
    draft.head.time = parse_rfc3339(call["timestamp"].string()).value_or(last_time_);
    draft.call_input = call["args"];
    draft.body.set("output", output_of_call(call));
    settle_result(draft, call["args"], status == "cancelled");
    drafts.push_back(std::move(draft));
}

}  // namespace aftertrace::clients::gemini_cli

#include "clients/codex/transcript_line.h"

#include "base/text.h"
#include "call/plain_text.h"
#include "clients/decoding.h"
#include "json/parse.h"

namespace aftertrace::clients::codex {
namespace {

using record::Draft;
using record::Kind;

/// Most of a rollout's bytes are context for the model, in lines that can be told from how they begin.
bool is_plainly_useless(std::string_view line) {
    const std::string_view front = line.substr(0, 160);
    return line.ends_with('}') &&
           (contains(front, R"("type":"world_state")") || contains(front, R"("type":"compacted")") ||
            contains(front, R"("payload":{"type":"message")") || contains(front, R"("payload":{"type":"reasoning")") ||
            contains(front, R"("payload":{"type":"additional_tools")"));
}

void add_usage(std::optional<json::Value> body, const LineContext& line) {
    if (body) {
        line.add(Kind::Usage).body = *std::move(body);
    }
}

void add_started_agent(const json::Value& activity, const json::Value& call, const LineContext& line) {
    if (activity["kind"].string() == "started") {
        Draft& draft = line.add(Kind::AgentStart);
        draft.head.agent = activity["agent_thread_id"].string();
        draft.body = json::Object{{"line", call}, {"parent_call", call}, {"description", activity["agent_path"]}};
    }
}

std::string_view agent_type(const json::Value& meta) {
    const json::Value& kind = meta["source"]["subagent"];
    for (const json::Value* type : {&meta["agent_role"], &kind, &kind["other"]}) {
        if (type->is_string()) {
            return type->string();
        }
    }
    return "default";
}

}  // namespace

std::string_view parent_thread(const json::Value& meta) {
    const json::Value& spawn = meta["source"]["subagent"]["thread_spawn"];
    for (const json::Value* thread : {&meta["session_id"], &meta["parent_thread_id"], &spawn["parent_thread_id"]}) {
        if (meta["source"].has("subagent") && thread->is_string() && *thread != meta["id"]) {
            return thread->string();
        }
    }
    return {};
}

LineParser::LineParser(TranscriptPart part)
    : part_(std::move(part)),
      agent_(part_.state["agent"].string()),
      cwd_(part_.state["folder"].string()),
      turn_(part_.state["turn"].string()),
      texts_in_turn_(part_.state["texts"].integer()),
      first_own_line_(part_.state["first_own_line"].integer()),
      has_items_(part_.state["has_items"].is_true()),
      awaits_meta_(part_.from_start),
      last_time_(part_.last_time),
      usage_(part_.state["usage"]),
      calls_(part_.state["open"]) {}

json::Value LineParser::state() const {
    return json::Object{{"agent", agent_},
                        {"folder", cwd_},
                        {"turn", turn_},
                        {"texts", texts_in_turn_},
                        {"first_own_line", first_own_line_},
                        {"has_items", has_items_},
                        {"usage", usage_.state()},
                        {"open", calls_.state()}};
}

bool LineParser::read(std::string_view text, std::vector<Draft>& drafts) {
    text = trim(text);
    if (text.empty() || is_plainly_useless(text)) {
        return true;
    }
    const auto parsed = json::parse_repairing(text);
    if (!parsed || !parsed->value.is_object()) {
        return false;
    }
    const json::Value& whole = parsed->value;
    if (whole["ordinal"].integer() < first_own_line_) {
        return true;
    }
    last_time_ = parse_rfc3339(whole["timestamp"].string()).value_or(last_time_);
    first_time_ = first_time_ == 0 ? last_time_ : first_time_;
    const std::string_view type = whole["type"].string();
    const json::Value& payload = whole["payload"];
    if (is_one_of(type, {"session_meta", "turn_context"}) && payload["cwd"].is_string()) {
        cwd_ = payload["cwd"].string();
    }
    LineContext line{{.source = part_.source, .time = last_time_, .agent = agent_}, cwd_, has_items_, drafts};
    if (type == "session_meta") {
        read_meta(payload, line);
    } else if (type == "turn_context") {
        usage_.apply_turn_context(payload);
    } else if (type == "token_usage_record") {
        add_usage(usage_.from_record(payload), line);
    } else if (type == "response_item") {
        read_response_item(payload, line);
    } else if (type == "event_msg") {
        read_event(payload, line);
    }
    return true;
}

void LineParser::read_meta(const json::Value& meta, LineContext& line) {
    usage_.start_thread(meta);
    // The later ones repeat it, or were copied from a parent.
    if (!std::exchange(awaits_meta_, false)) {
        return;
    }
    has_items_ = meta["history_mode"].string() == "paginated";
    if (!part_.is_main) {
        line.head.agent = agent_ = meta["id"].string();
        first_own_line_ = meta["subagent_history_start_ordinal"].integer();
        line.add(Kind::AgentStart).body =
            json::Object{{"line", agent_}, {"agent_type", agent_type(meta)}, {"description", meta["agent_path"]}};
        return;
    }
    json::Value& about = line.add(Kind::About).body = json::Object{{"line", meta["id"]}, {"cwd", cwd_}};
    if (meta["git"]["branch"].is_string()) {
        about.set("workspace", json::Object{{"branch", meta["git"]["branch"]}});
    }
    // The terminal interface has a model name each new session, and that request is in no rollout.
    if (has_items_ && meta["originator"].string() == "codex-tui" && !meta.has("history_base")) {
        about.set("usage_missing", true);
    }
    if (meta["forked_from_id"].is_string()) {
        about.set("forked_from", meta["forked_from_id"]);
    } else if (meta.has("history_base")) {
        line.add(Kind::Mark).body = json::Object{{"line", meta["timestamp"]}, {"mark", "rewind"}};
    }
}

void LineParser::read_response_item(const json::Value& item, const LineContext& line) {
    const std::string_view type = item["type"].string();
    if (is_one_of(type, {"function_call", "custom_tool_call", "local_shell_call"})) {
        calls_.read_request(item, line);
    } else if (is_one_of(type, {"function_call_output", "custom_tool_call_output"})) {
        calls_.read_output(item, line);
    }
}

void LineParser::read_event(const json::Value& event, const LineContext& line) {
    const std::string_view type = event["type"].string();
    if (type == "item_completed") {
        read_item(event["item"], event["started_at_ms"].integer(), line);
    } else if (type == "token_count") {
        add_usage(usage_.from_count(event["info"]), line);
    } else if (type == "thread_settings_applied") {
        usage_.apply_settings(event["thread_settings"]);
    } else if (type == "task_started") {
        turn_ = event["turn_id"].is_string() ? std::string(event["turn_id"].string()) : to_rfc3339(last_time_);
        texts_in_turn_ = 0;
        usage_.start_turn();
    } else if (type == "task_complete") {
        calls_.end_turn(line);
        if (event["error"]["message"].is_string()) {
            add_text(Kind::Mark, {}, std::string(event["error"]["message"].string()), line).set("mark", "api_error");
        }
    } else if (type == "turn_aborted") {
        calls_.end_turn(line);
        add_text(Kind::Mark, {}, "", line).set("mark", "interrupt");
    } else if (type == "thread_rolled_back") {
        add_text(Kind::Mark, {}, "", line).set("mark", "rewind");
    } else if (type == "error") {
        add_text(Kind::Mark, {}, std::string(event["message"].string()), line).set("mark", "api_error");
    } else if (!has_items_) {
        read_older_event(event, line);
    }
}

void LineParser::read_older_event(const json::Value& event, const LineContext& line) {
    const std::string_view type = event["type"].string();
    const std::string_view call = event["call_id"].string();
    if (type == "user_message") {
        // A review's request is written twice.
        const std::string_view text = event["message"].string();
        if (!review_request_ || std::exchange(*review_request_, text) != text) {
            add_prompt({}, std::string(text), line);
        }
    } else if (is_one_of(type, {"entered_review_mode", "exited_review_mode"})) {
        review_request_ = type == "entered_review_mode" ? std::optional<std::string>("") : std::nullopt;
    } else if (type == "agent_message") {
        add_text(Kind::Message, {}, std::string(event["message"].string()), line);
    } else if (type == "agent_reasoning") {
        add_text(Kind::Thinking, {}, std::string(event["text"].string()), line);
    } else if (type == "context_compacted") {
        add_text(Kind::Compaction, {}, "", line);
        // An older rollout's running total leaves it out.
        add_text(Kind::About, {}, "", line).set("usage_missing", true);
    } else if (type == "patch_apply_end") {
        calls_.read_patch(call, event, line);
    } else if (type == "mcp_tool_call_end") {
        const bool failed = event["result"].has("Err");
        calls_.read_mcp(call, event["invocation"], event["result"][failed ? "Err" : "Ok"], failed, line);
    } else if (type == "web_search_end") {
        calls_.read_plain(call, "web_search", event["action"], line);
    } else if (type == "sub_agent_activity") {
        add_started_agent(event, event["event_id"], line);
    }
}

void LineParser::read_item(const json::Value& item, Millis started, const LineContext& line) {
    const std::string_view type = item["type"].string();
    const json::Value& id = item["id"];
    if (type == "UserMessage") {
        add_prompt(id, text_of_content(item["content"]), line);
    } else if (type == "AgentMessage") {
        add_text(Kind::Message, id, text_of_content(item["content"]), line);
    } else if (type == "Plan") {
        add_text(Kind::Message, id, std::string(item["text"].string()), line);
    } else if (type == "Reasoning" && !item["summary_text"].items().empty()) {
        add_text(Kind::Thinking, id, call::plain_text(item["summary_text"]), line);
    } else if (type == "ContextCompaction") {
        add_text(Kind::Compaction, id, "", line);
    } else if (type == "CommandExecution") {
        calls_.read_command(item, started, line);
    } else if (type == "FileChange") {
        calls_.read_patch(id.string(), item, line);
    } else if (type == "McpToolCall") {
        calls_.read_mcp(id.string(), item, item[item["result"].is_null() ? "error" : "result"],
                        item["status"].string() == "failed", line);
    } else if (type == "WebSearch") {
        calls_.read_plain(id.string(), "web_search", item["action"], line);
    } else if (type == "ImageView") {
        calls_.read_plain(id.string(), "view_image", json::Object{{"path", path_from_url(item["path"].string())}},
                          line);
    } else if (type == "SubAgentActivity") {
        add_started_agent(item, id, line);
    }
}

json::Value& LineParser::add_text(Kind kind, const json::Value& id, std::string text, const LineContext& line) {
    json::Value& body = line.add(kind).body;
    // Not by time, which is new in the lines that a fork copies.
    body.set("line", id.is_string() ? id : json::Value(fmt::format("{} #{}", turn_, ++texts_in_turn_)));
    if (!text.empty()) {
        body.set("text", std::move(text));
    }
    return body;
}

void LineParser::add_prompt(const json::Value& id, std::string text, const LineContext& line) {
    add_text(agent_.empty() ? Kind::Prompt : Kind::AgentStart, id, std::move(text), line).set("cwd", cwd_);
}

}  // namespace aftertrace::clients::codex

#include "clients/claude_code/transcript_line.h"

#include "base/file.h"
#include "base/text.h"
#include "clients/claude_code/outcomes.h"
#include "clients/claude_code/usage.h"
#include "json/parse.h"

namespace aftertrace::clients::claude_code {
namespace {

using record::Draft;
using record::Kind;
using record::Outcome;

/// Nine tenths of a transcript's bytes are lines that can be told from how they begin.
bool is_plainly_useless(std::string_view line) {
    constexpr std::string_view kTypeFirst = R"({"type":")";
    if (!line.ends_with('}')) {
        return false;
    }
    if (line.starts_with(kTypeFirst)) {
        const std::string_view rest = line.substr(kTypeFirst.size(), 64);
        return !is_one_of(rest.substr(0, rest.find('"')),
                          {"user", "assistant", "system", "cost-state", "queue-operation"});
    }
    const std::string_view front = line.substr(0, 256);
    return front.starts_with('{') && front.substr(0, front.find('{', 1)).ends_with(R"(,"attachment":)");
}

std::string_view between_tags(std::string_view text, std::string_view tag) {
    const std::size_t open = text.find(fmt::format("<{}>", tag));
    if (open == std::string_view::npos) {
        return {};
    }
    text.remove_prefix(open + tag.size() + 2);
    return text.substr(0, text.find(fmt::format("</{}>", tag)));
}

/// What the person typed; empty for a line that Claude Code wrote in their name.
std::string typed_text(const json::Value& line) {
    std::string text = text_of_content(line["message"]["content"]);
    if (line["isMeta"].is_true() || line["isCompactSummary"].is_true() || text.starts_with("<local-command-") ||
        text.starts_with("[Request interrupted by user")) {
        return {};
    }
    if (text.starts_with("<command-")) {
        return std::string(
            trim(fmt::format("{} {}", between_tags(text, "command-name"), between_tags(text, "command-args"))));
    }
    return text;
}

Outcome outcome_of(const json::Value& block, const json::Value& line) {
    const std::string_view denial = line["toolDenialKind"].string();
    if (line["toolUseResult"]["interrupted"].is_true() || contains(denial, "interrupt") || contains(denial, "cancel")) {
        return Outcome::Cancelled;
    }
    if (!denial.empty()) {
        return Outcome::Denied;
    }
    if (!block["is_error"].is_true()) {
        return Outcome::Ok;
    }
    return outcome_from_wording(text_of_content(block["content"])).value_or(Outcome::Failed);
}

void copy_member(const json::Value& from, std::string_view key, json::Value& to, std::string_view as) {
    if (const json::Value& value = from[key]; !value.is_null()) {
        to.set(as, value);
    }
}

/// Claude Code describes a subagent in a file beside its transcript.
void describe_agent(const std::string& transcript, json::Value& start) {
    if (const auto meta = read_file(transcript.substr(0, transcript.rfind('.')) + ".meta.json").and_then(json::parse)) {
        start.set("agent_type", (*meta)["agentType"]);
        start.set("description", (*meta)["description"]);
        start.set("parent_call", (*meta)["toolUseId"]);
    }
}

const json::Value& response_id(const json::Value& line) {
    if (const json::Value& id = line["message"]["id"]; id.is_string()) {
        return id;
    }
    return line[line.has("requestId") ? "requestId" : "uuid"];
}

}  // namespace

bool LineParser::read(std::string_view text, std::vector<Draft>& drafts) {
    text = trim(text);
    if (text.empty() || is_plainly_useless(text)) {
        return true;
    }
    auto parsed = json::parse_repairing(text);
    if (!parsed || !parsed->value.is_object()) {
        return false;
    }
    json::Value& line = parsed->value;
    last_time_ = parse_rfc3339(line["timestamp"].string()).value_or(last_time_);
    first_time_ = first_time_ == 0 ? last_time_ : first_time_;
    const std::size_t before = drafts.size();
    const std::string type(line["type"].string());
    if (type == "assistant") {
        read_assistant(line, drafts);
    } else if (type == "user") {
        read_user(line, drafts);
    } else if (type == "system" && line["subtype"].string() == "compact_boundary") {
        copy_member(line["compactMetadata"], "trigger", drafts.emplace_back(start_draft(Kind::Compaction, line)).body,
                    "trigger");
    } else if (type == "cost-state") {
        flush(drafts);
        json::Array charges = charges_of_cost_state(line);
        json::Value& body = drafts.emplace_back(start_draft(Kind::UsageTotal, line)).body;
        // Such a line has no id, but a running total only grows.
        body.set("line", fmt::format("total-{}", total_tokens(charges)));
        body.set("charges", std::move(charges));
    }
    for (std::size_t index = before; index < drafts.size() && !parsed->repairs.empty(); ++index) {
        drafts[index].body.set("repairs", json::array_of(parsed->repairs));
    }
    return true;
}

void LineParser::flush(std::vector<Draft>& drafts) {
    if (held_usage_) {
        drafts.push_back(*std::exchange(held_usage_, std::nullopt));
    }
}

Draft LineParser::start_draft(Kind kind, const json::Value& line) const {
    Draft draft{.head = {.kind = kind, .source = part_.source, .time = last_time_, .agent = agent_}};
    if (agent_.empty() && line["isSidechain"].is_true()) {
        draft.head.agent = line["agentId"].is_string() ? line["agentId"].string() : "sidechain";
    }
    draft.body.edit_members().reserve(4);
    copy_member(line, "uuid", draft.body, "line");
    const json::Value& maker =
        line["requestSessionId"].is_string() ? line["requestSessionId"] : line["forkedFrom"]["sessionId"];
    if (!maker.string().empty() && maker.string() != part_.session) {
        draft.body.set("inherited_from", maker);
    }
    return draft;
}

void LineParser::read_user(json::Value& line, std::vector<Draft>& drafts) {
    json::Value* message = line.find("message");
    json::Value* content = message == nullptr ? nullptr : message->find("content");
    const std::size_t before = drafts.size();
    if (content != nullptr && content->is_array()) {
        for (json::Value& block : content->edit_items()) {
            if (block["type"].string() == "tool_result") {
                read_result(block, line, drafts);
            }
        }
    }
    if (std::string text = drafts.size() == before ? typed_text(line) : ""; !text.empty()) {
        Draft& draft = drafts.emplace_back(start_draft(Kind::Prompt, line));
        draft.head.kind = draft.head.agent.empty() ? Kind::Prompt : Kind::AgentStart;
        copy_member(line, "cwd", draft.body, "cwd");
        draft.body.set("text", std::move(text));
        if (std::exchange(describes_agent_, false)) {
            describe_agent(part_.path, draft.body);
        }
    }
}

void LineParser::read_result(json::Value& block, json::Value& line, std::vector<Draft>& drafts) {
    Draft& draft = drafts.emplace_back(start_draft(Kind::Result, line));
    draft.head.call = block["tool_use_id"].string();
    draft.head.outcome = outcome_of(block, line);
    if (auto call = open_calls_.extract(draft.head.call)) {
        draft.head.tool = std::move(call.mapped().tool);
        draft.call_input = std::move(call.mapped().input);
        draft.body.set("cwd", std::move(call.mapped().cwd));
    }
    copy_member(line, "permissionDecision", draft.body, "permission");
    copy_member(line, "toolDenialKind", draft.body, "denial");
    copy_member(line, "sandboxed", draft.body, "sandboxed");
    // toolUseResult has the shape that hooks see. An error, or a subagent's result, has only the model's text.
    json::Value* structured = line.find("toolUseResult");
    const bool as_hooks_see_it = structured != nullptr && (structured->is_object() || structured->is_array());
    draft.body.set("output", as_hooks_see_it ? std::exchange(*structured, nullptr) : block.take("content"));
}

void LineParser::read_assistant(json::Value& line, std::vector<Draft>& drafts) {
    read_usage(line, drafts);
    const json::Value& content = line["message"]["content"];
    if (std::string text = text_of_content(content); !trim(text).empty()) {
        drafts.emplace_back(start_draft(Kind::Message, line)).body.set("text", std::move(text));
    }
    for (const json::Value& block : content.items()) {
        if (block["type"].string() == "tool_use") {
            Draft& draft = drafts.emplace_back(start_draft(Kind::Call, line));
            draft.head.call = block["id"].string();
            draft.head.tool = block["name"].string();
            copy_member(line, "cwd", draft.body, "cwd");
            draft.body.set("input", block["input"]);
            open_calls_[draft.head.call] = {draft.head.tool, block["input"], std::string(line["cwd"].string())};
        }
    }
}

void LineParser::read_usage(const json::Value& line, std::vector<Draft>& drafts) {
    const json::Value& message = line["message"];
    json::Array charges = charges_of_message(message);
    const json::Value& id = response_id(line);
    if (held_usage_ && held_usage_->body["response"] != id) {
        flush(drafts);
    }
    // Early lines of a response may have partial counts, and later copies zeroes.
    if (charges.empty() ||
        (held_usage_ && total_tokens(held_usage_->body["charges"].items()) >= total_tokens(charges))) {
        return;
    }
    held_usage_ = start_draft(Kind::Usage, line);
    held_usage_->body.set("response", id);
    held_usage_->body.set("charges", std::move(charges));
}

}  // namespace aftertrace::clients::claude_code

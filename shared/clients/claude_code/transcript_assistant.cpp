#include <utility>

#include "base/text.h"
#include "clients/claude_code/outcomes.h"
#include "clients/claude_code/prompts.h"
#include "clients/claude_code/transcript_line.h"
#include "clients/claude_code/usage.h"

namespace aftertrace::clients::claude_code {
namespace {

using record::Draft;
using record::Kind;

const json::Value& response_id(const json::Value& line) {
    if (const json::Value& id = line["message"]["id"]; id.is_string()) {
        return id;
    }
    return line[line.has("requestId") ? "requestId" : "uuid"];
}

/// What the request held, which is the same on every line of one response.
std::int64_t tokens_sent_for(const json::Value& message) {
    const json::Value& usage = message["usage"];
    std::uint64_t sent = 0;
    for (const std::string_view key : {"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"}) {
        sent += static_cast<std::uint64_t>(usage[key].integer());
    }
    return static_cast<std::int64_t>(sent);
}

std::string thinking_in(const json::Value& content) {
    std::string text;
    for (const json::Value& block : content.items()) {
        if (const std::string_view part = trim(block["thinking"].string()); !part.empty()) {
            text.append(text.empty() ? "" : "\n").append(part);
        }
    }
    return text;
}

}  // namespace

void LineParser::read_assistant(const json::Value& line, Drafts& drafts) {
    const json::Value& message = line["message"];
    const json::Value& content = message["content"];
    std::string text = text_of_content(content);
    add_queued_prompts(last_time_, drafts);
    if (line["isApiErrorMessage"].is_true()) {
        add_mark("api_error", text, line, drafts);
        return;
    }
    if (message["model"].string() == "<synthetic>" && text == kFillerReply) {
        return;
    }
    read_usage(line, drafts);
    if (std::string thinking = thinking_in(content); !thinking.empty()) {
        drafts.emplace_back(start_draft(Kind::Thinking, line)).body.set("text", std::move(thinking));
    }
    if (!trim(text).empty()) {
        drafts.emplace_back(start_draft(Kind::Message, line)).body.set("text", std::move(text));
    }
    for (const json::Value& block : content.items()) {
        if (block["type"].string() == "tool_use") {
            read_call(block, line, drafts);
        }
    }
    last_prompt_.answered = last_prompt_.answered || message["stop_reason"].string() == "end_turn";
}

/// One response is several lines with one id. A relay may give that id to every response.
bool LineParser::continues_response(const json::Value& line, std::int64_t tokens_sent) const {
    if (!response_ || response_->id != response_id(line)) {
        return false;
    }
    if (response_->has_request_id && line["requestId"].is_string()) {
        return response_->request == line["requestId"].string();
    }
    // Results can come between the lines of one response, so only another request's size tells.
    const bool is_zeroed_copy = tokens_sent == 0 && response_->tokens_sent != 0;
    return !response_->had_result || is_zeroed_copy || (tokens_sent != 0 && tokens_sent == response_->tokens_sent);
}

void LineParser::read_usage(const json::Value& line, Drafts& drafts) {
    const json::Value& message = line["message"];
    if (const std::int64_t sent = tokens_sent_for(message); !continues_response(line, sent)) {
        flush_usage(drafts);
        while (!waiting_calls_.empty()) {
            release_call(drafts);
        }
        running_command_.clear();
        lines_needed_ = open_calls_.empty() && queue_.empty() ? 1 : lines_needed_;
        const bool has_request_id = line["requestId"].is_string();
        response_ = {response_id(line), std::string(line[has_request_id ? "requestId" : "uuid"].string()),
                     has_request_id, sent};
    }
    const json::Value* stop_reason = message.find("stop_reason");
    response_->finished = response_->finished || stop_reason == nullptr || !stop_reason->is_null();
    // Early lines of a response may have partial counts, and later copies zeroes.
    json::Array charges = charges_of_message(message);
    if (charges.empty() ||
        (held_usage_ && total_tokens(held_usage_->body["charges"].items()) >= total_tokens(charges))) {
        return;
    }
    held_usage_ = start_draft(Kind::Usage, line);
    held_usage_->body.set("response", response_->id);
    if (!response_->request.empty()) {
        held_usage_->body.set("request", response_->request);
    }
    held_usage_->body.set("charges", std::move(charges));
}

void LineParser::flush_usage(Drafts& drafts) {
    if (!held_usage_) {
        return;
    }
    if (response_ && !response_->finished) {
        held_usage_->body.set("unfinished", true);
    }
    drafts.push_back(*std::exchange(held_usage_, std::nullopt));
}

void LineParser::read_call(const json::Value& block, const json::Value& line, Drafts& drafts) {
    Draft& draft = waiting_calls_.emplace_back(start_draft(Kind::Call, line));
    draft.head.call = block["id"].string();
    draft.head.tool = block["name"].string();
    copy_member(line, "cwd", draft.body, "cwd");
    draft.body.set("input", block["input"]);
    open_calls_[draft.head.call] = {draft.head.tool, block["input"]};
    if (running_command_.empty()) {
        release_call(drafts);
    }
}

void LineParser::release_call(Drafts& drafts) {
    Draft& call = drafts.emplace_back(std::move(waiting_calls_.front()));
    waiting_calls_.pop_front();
    if (response_ && !response_->cwd.empty()) {
        call.body.set("cwd", response_->cwd);
    }
    if (const auto open = open_calls_.find(call.head.call); open != open_calls_.end()) {
        open->second.cwd = call.body["cwd"].string();
    }
    if (is_one_of(call.head.tool, {"Bash", "PowerShell"})) {
        running_command_ = call.head.call;
    }
}

}  // namespace aftertrace::clients::claude_code

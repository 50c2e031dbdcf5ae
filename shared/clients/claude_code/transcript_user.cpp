#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "clients/claude_code/lean_output.h"
#include "clients/claude_code/outcomes.h"
#include "clients/claude_code/prompts.h"
#include "clients/claude_code/saved_output.h"
#include "clients/claude_code/transcript_line.h"
#include "json/parse.h"

namespace aftertrace::clients::claude_code {
namespace {

using record::Draft;
using record::Kind;
using record::Outcome;

/// A slash command is stored in tags, and was typed without them.
std::string as_typed(std::string text) {
    if (!text.starts_with("<command-")) {
        return text;
    }
    return std::string(
        trim(fmt::format("{} {}", between_tags(text, "command-name"), between_tags(text, "command-args"))));
}

bool has_image(const json::Value& content) {
    return std::ranges::any_of(content.items(),
                               [](const json::Value& block) { return block["type"].string() == "image"; });
}

/// What a person types as they allow a call stands beside its result. So do a few notes of Claude Code's own.
bool is_remark_on_approval(std::string_view text, const json::Value& line) {
    return !trim(text).empty() && !line["isMeta"].is_true() && !text.starts_with('<') && !text.starts_with('[') &&
           text != "Tool loaded.";
}

Outcome outcome_of_result(const json::Value& block, const json::Value& line) {
    const std::string_view denial = line["toolDenialKind"].string();
    if (line["toolUseResult"]["interrupted"].is_true() || line["toolCallEnded"].string() == "stopped_during_run" ||
        contains(denial, "interrupt") || contains(denial, "cancel")) {
        return Outcome::Cancelled;
    }
    if (!denial.empty()) {
        return Outcome::Denied;
    }
    if (!block["is_error"].is_true()) {
        return reports_failure(line["toolUseResult"]) ? Outcome::Failed : Outcome::Ok;
    }
    return outcome_from_wording(text_of_content(block["content"])).value_or(Outcome::Failed);
}

/// Adds `ran` where the outcome does not imply it.
void note_whether_it_ran(Draft& result, const json::Value& block, const json::Value& line, bool started) {
    const Outcome outcome = result.head.outcome.value_or(Outcome::Unknown);
    const bool was_stopped =
        line["toolCallEnded"].string() == "stopped_during_run" || line["toolUseResult"]["interrupted"].is_true();
    if (outcome == Outcome::Ok) {
        return;
    }
    if (outcome == Outcome::Failed) {
        if (failed_validation(text_of_content(block["content"]))) {
            result.body.set("ran", false);
        }
    } else if (was_stopped || started) {
        result.head.outcome = Outcome::Cancelled;
        result.body.set("ran", true);
    } else if (line["toolDenialBeforeRun"].is_true() && outcome == Outcome::Cancelled) {
        result.body.set("ran", false);
    } else if (!line.has("toolDenialKind") && line["toolUseResult"].string() == "User rejected tool use" &&
               result.head.tool == "Bash") {
        // Older versions write this both for Esc at the permission prompt and for Esc in mid-run.
        result.body.set("ran", nullptr);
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

}  // namespace

void LineParser::read_user(json::Value& line, Drafts& drafts) {
    json::Value* message = line.find("message");
    json::Value* content = message == nullptr ? nullptr : message->find("content");
    bool has_result = false;
    if (content != nullptr && content->is_array()) {
        for (json::Value& block : content->edit_items()) {
            if (block["type"].string() == "tool_result") {
                read_result(block, line, drafts);
                has_result = true;
            }
        }
    }
    std::string text = text_of_content(line["message"]["content"]);
    if (!has_result) {
        read_user_text(text.empty() && has_image(line["message"]["content"]) ? "[Image]" : std::move(text), line,
                       drafts);
    } else if (is_remark_on_approval(text, line)) {
        add_prompt(std::move(text), line, drafts);
    }
}

void LineParser::read_user_text(std::string text, const json::Value& line, Drafts& drafts) {
    if (text.empty() || line["isCompactSummary"].is_true() || text.starts_with("<local-command-") ||
        text.starts_with("Caveat: The messages below")) {
        return;
    }
    if (text.starts_with("[Request interrupted by user")) {
        if (agent_.empty() && !line["isSidechain"].is_true()) {
            add_mark("interrupt", kInterruptText, line, drafts);
        }
    } else if (line["isMeta"].is_true() && !is_notification(text)) {
        // A skill or a slash command as the model got it, with the output of its inline commands.
        make_context(drafts.emplace_back(start_draft(Kind::Context, line)), "skill", "", text);
    } else if (Draft start = start_draft(Kind::AgentStart, line); !start.head.agent.empty()) {
        copy_member(line, "cwd", start.body, "cwd");
        start.body.set("text", std::move(text));
        if (std::exchange(describes_agent_, false)) {
            describe_agent(part_.path, start.body);
        }
        drafts.push_back(std::move(start));
    } else {
        if (!text.starts_with("<bash-std") && !is_notification(text) && !is_from_a_hook(text)) {
            queue_.forget(text);
            begin_turn(line, drafts);
        }
        add_prompt(as_typed(std::move(text)), line, drafts);
    }
}

void LineParser::begin_turn(const json::Value& line, Drafts& drafts) {
    if (!open_calls_.empty()) {
        flush(drafts);
    }
    flush_usage(drafts);
    // The line that says a call has started can overtake even its prompt's.
    std::erase_if(started_calls_, [this](const std::string& call) { return open_calls_.contains(call); });
    open_calls_.clear();
    running_command_.clear();
    response_.reset();
    add_queued_prompts(INT64_MAX, drafts);
    queue_.begin_turn();
    lines_needed_ = queue_.empty() ? 1 : lines_needed_;
    last_prompt_ = {std::string(line["uuid"].string()), std::string(line["parentUuid"].string()), last_time_};
    // Before there was a line for it, a rewind showed only as a second prompt after the same line.
    const bool is_local_command = line["message"]["content"].string().starts_with("<command-name>");
    if (!last_prompt_.parent.empty() && !is_local_command) {
        const auto [earlier, is_first] = prompt_after_.try_emplace(last_prompt_.parent, last_prompt_.line);
        if (!is_first && earlier->second != last_prompt_.line) {
            add_rewind(last_prompt_.line, last_time_ - 1, drafts);
        }
    }
    // A hook notes the branch itself.
    const std::string_view branch = line["gitBranch"].string();
    if (part_.source == record::Source::Import && !is_one_of(branch, {"", "HEAD", branch_})) {
        branch_ = branch;
        about_.set("workspace", json::Object{{"branch", branch}});
    }
}

void LineParser::add_prompt(std::string text, const json::Value& line, Drafts& drafts) {
    if (is_notification(text) && !notifications_.insert(std::hash<std::string>()(text)).second) {
        return;
    }
    Draft draft = start_draft(Kind::Prompt, line);
    copy_member(line, "cwd", draft.body, "cwd");
    draft.body.set("text", std::move(text));
    if (auto selection = editor_selection(draft)) {
        drafts.push_back(*std::move(selection));
    }
    reclassify(draft.head, draft.body);
    if (draft.head.kind == Kind::Call) {
        running_command_ = draft.head.call;
        open_calls_[draft.head.call] = {draft.head.tool, draft.body["input"], std::string(line["cwd"].string())};
    } else if (auto call = open_calls_.extract(draft.head.kind == Kind::Result ? running_command_ : "")) {
        draft.head.call = std::exchange(running_command_, "");
        draft.call_input = std::move(call.mapped().input);
    }
    drafts.push_back(std::move(draft));
}

void LineParser::add_prompt_at(Millis time, std::string text, const json::Value& line, Drafts& drafts) {
    std::swap(last_time_, time);
    add_prompt(std::move(text), line, drafts);
    last_time_ = time;
}

void LineParser::add_queued_prompts(Millis before, Drafts& drafts) {
    for (PromptQueue::Prompt& prompt : queue_.take_delivered(before)) {
        const json::Value line = json::Object{{"uuid", fmt::format("queued-{}", prompt.typed)}};
        add_prompt_at(prompt.typed, std::move(prompt.text), line, drafts);
    }
}

void LineParser::read_result(json::Value& block, json::Value& line, Drafts& drafts) {
    Draft draft = start_draft(Kind::Result, line);
    draft.head.call = block["tool_use_id"].string();
    draft.head.outcome = outcome_of_result(block, line);
    const auto is_its_call = [&draft](const Draft& call) { return call.head.call == draft.head.call; };
    while (std::ranges::any_of(waiting_calls_, is_its_call)) {
        release_call(drafts);
    }
    if (auto call = open_calls_.extract(draft.head.call)) {
        draft.head.tool = std::move(call.mapped().tool);
        draft.call_input = std::move(call.mapped().input);
        draft.body.set("cwd", std::move(call.mapped().cwd));
    }
    note_whether_it_ran(draft, block, line, started_calls_.erase(draft.head.call) > 0);
    copy_member(line, "permissionDecision", draft.body, "permission");
    copy_member(line, "toolDenialKind", draft.body, "denial");
    copy_member(line, "sandboxed", draft.body, "sandboxed");
    if (line.has("executedInput")) {
        draft.body.set("rewritten", true);
    }
    if (line["toolCallEnded"].string() == "end_unknown") {
        draft.body.set("after_restart", true);
    }
    // toolUseResult has the shape that hooks see. An error, or a subagent's result, has only the model's text.
    json::Value* structured = line.find("toolUseResult");
    const bool as_hooks_see_it = structured != nullptr && (structured->is_object() || structured->is_array());
    json::Value& output =
        draft.body.set("output", as_hooks_see_it ? std::exchange(*structured, nullptr) : block.take("content"));
    restore_saved_output(output, part_.path);
    unnumber_file(draft.head.tool, draft.call_input, output);
    drop_repeated_input(draft.head.tool, draft.call_input, output);

    const bool ends_command = draft.head.call == running_command_;
    drafts.push_back(std::move(draft));
    if (response_) {
        response_->had_result = true;
        response_->cwd = ends_command ? line["cwd"].string() : response_->cwd;
    }
    if (ends_command) {
        running_command_.clear();
    }
    while (running_command_.empty() && !waiting_calls_.empty()) {
        release_call(drafts);
    }
}

}  // namespace aftertrace::clients::claude_code

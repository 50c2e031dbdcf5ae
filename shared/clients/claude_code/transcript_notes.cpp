#include <algorithm>
#include <utility>

#include "base/text.h"
#include "clients/claude_code/outcomes.h"
#include "clients/claude_code/prompts.h"
#include "clients/claude_code/transcript_line.h"
#include "clients/claude_code/usage.h"
#include "crypto/hash.h"
#include "json/write.h"

// The lines that are neither the person's nor the model's.
namespace aftertrace::clients::claude_code {
namespace {

using record::Draft;
using record::Kind;

std::string retry_text(const json::Value& error) {
    const std::string_view told = error["formatted"].string();
    const std::string_view cause = told.empty() ? error["status"].spelling() : told;
    return fmt::format("API error{}{}; retrying", cause.empty() ? "" : ": ", cause);
}

}  // namespace

void LineParser::read_note(std::string_view type, const json::Value& line, Drafts& drafts) {
    if (type == "system") {
        read_system(line, drafts);
    } else if (type == "attachment") {
        read_attachment(line, drafts);
    } else if (type == "cost-state") {
        read_total(line, drafts);
    } else if (type == "call-started") {
        started_calls_.emplace(line["toolUseId"].string());
    } else if (type == "last-prompt" && line["explicit"].is_true()) {
        read_rewind(line, drafts);
    } else if (type == "custom-title" || type == "ai-title") {
        const bool by_owner = type == "custom-title";
        const std::string_view title = trim(line[by_owner ? "customTitle" : "aiTitle"].string());
        if (!title.empty() && (by_owner || !named_by_owner_) && title != title_) {
            title_ = title;
            named_by_owner_ = by_owner;
            about_.set("title", title);
            about_.set("named_by", by_owner ? "owner" : "client");
        }
    } else if (type == "queue-operation") {
        read_queue(line, drafts);
    }
}

void LineParser::read_queue(const json::Value& line, Drafts& drafts) {
    queue_.read(line);
    // Older versions write no other line for one that is delivered during a turn.
    if (const std::string_view text = line["content"].string(); is_notification(text)) {
        add_prompt_at(parse_rfc3339(line["timestamp"].string()).value_or(last_time_), std::string(text), line, drafts);
    }
}

void LineParser::read_system(const json::Value& line, Drafts& drafts) {
    const std::string_view subtype = line["subtype"].string();
    if (subtype == "compact_boundary") {
        copy_member(line["compactMetadata"], "trigger", drafts.emplace_back(start_draft(Kind::Compaction, line)).body,
                    "trigger");
    } else if (subtype == "api_error" && line["retryAttempt"].integer() <= 1) {
        add_mark("api_error", retry_text(line["error"]), line, drafts);
    }
}

void LineParser::read_attachment(const json::Value& line, Drafts& drafts) {
    const json::Value& attachment = line["attachment"];
    const std::string_view type = attachment["type"].string();
    const auto add = [&](std::string_view via, const json::Value& path, const json::Value& text) {
        make_context(drafts.emplace_back(start_draft(Kind::Context, line)), via, path.string(), text.string());
    };
    if (type == "file") {
        add("mention", attachment["filename"], attachment["content"]["file"]["content"]);
    } else if (type == "instructions") {
        for (const json::Value& file : attachment["files"].items()) {
            add("instructions", file["path"], file["content"]);
        }
    } else if (type == "nested_memory") {
        const json::Value& content = attachment["content"];
        add("instructions", attachment["path"], content.is_object() ? content["content"] : content);
    } else if (type == "edited_text_file") {
        add("changed_file", attachment["filename"], attachment["snippet"]);
    } else if (type == "selected_lines_in_ide") {
        add("selection", attachment["filename"], attachment["content"]);
    } else if (type == "queued_command") {
        std::string text = text_of_content(attachment["prompt"]);
        queue_.forget(text);
        const bool is_typed = agent_.empty() && !attachment["isMeta"].is_true() &&
                              is_one_of(attachment["origin"]["kind"].string(), {"", "human"});
        if (!text.empty() && (is_typed || is_notification(text))) {
            add_prompt(std::move(text), line, drafts);
        }
    } else if (const json::Value& added = attachment["snapshot"]["additionalWorkingDirectories"];
               type == "environment" && !added.items().empty()) {
        drafts.emplace_back(start_draft(Kind::About, line)).body.set("workspace", json::Object{{"added", added}});
    }
}

void LineParser::read_total(const json::Value& line, Drafts& drafts) {
    flush_usage(drafts);
    json::Array charges = charges_of_cost_state(line);
    json::Value& body = drafts.emplace_back(start_draft(Kind::UsageTotal, line)).body;
    // Such a line has no id, but a running total only grows.
    body.set("line", fmt::format("total-{}", total_tokens(charges)));
    body.set("charges", std::move(charges));
    if (const Millis since = line["startTime"].integer(); since > 0 && since <= last_time_) {
        body.set("since", to_rfc3339(since));
        body.set("duration_ms", std::clamp<Millis>(line["totalDuration"].integer(), 0, last_time_));
    }
}

/// The line has no time, and is often written only after the next prompt.
void LineParser::read_rewind(const json::Value& line, Drafts& drafts) {
    const bool follows_its_prompt =
        !last_prompt_.line.empty() && (!last_prompt_.answered || last_prompt_.parent == line["leafUuid"].string());
    if (follows_its_prompt) {
        add_rewind(last_prompt_.line, last_prompt_.time - 1, drafts);
    } else {
        add_rewind(line["leafUuid"].string(), last_time_, drafts);
        // The prompt to come tells of the same rewind.
        prompt_after_.erase(std::string(line["leafUuid"].string()));
    }
}

void LineParser::add_rewind(std::string_view near_line, Millis time, Drafts& drafts) const {
    if (time > 0) {
        const json::Value line = json::Object{{"uuid", fmt::format("rewind-{}", near_line)}};
        add_mark("rewind", "the conversation was rewound; what was done since that point may have been taken back",
                 line, drafts)
            .head.time = time;
    }
}

void LineParser::flush_about(Drafts& drafts) {
    if (about_.is_null() || last_time_ == 0) {
        return;
    }
    // Such lines have no ids, so what they say stands for one.
    about_.set("line", fmt::format("about-{:x}", crypto::short_hash({}, json::write(about_)) >> 32U));
    drafts.emplace_back(start_draft(Kind::About, {})).body = std::exchange(about_, nullptr);
}

}  // namespace aftertrace::clients::claude_code

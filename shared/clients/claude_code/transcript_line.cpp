#include "clients/claude_code/transcript_line.h"

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "base/unicode.h"
#include "clients/claude_code/client.h"
#include "json/parse.h"

namespace aftertrace::clients::claude_code {
namespace {

using record::Draft;
using record::Kind;

/// Where one record ends and the next begins, when a newline was lost.
constexpr std::string_view kJoint = R"(}{")";

/// The word that follows `start` at the front of the text; empty if the text begins otherwise.
std::string_view word_after(std::string_view text, std::string_view start) {
    const std::string_view rest = text.starts_with(start) ? text.substr(start.size(), 64) : std::string_view();
    return rest.substr(0, rest.find('"'));
}

bool has_useless_type(std::string_view line) {
    if (const std::string_view type = word_after(line, R"({"type":")"); !type.empty()) {
        if (type == "last-prompt") {
            return !contains(line, R"("explicit")");
        }
        return !is_one_of(type, {"user", "assistant", "system", "attachment", "progress", "cost-state", "call-started",
                                 "queue-operation", "custom-title", "ai-title"});
    }
    const std::string_view front = line.substr(0, 1024);
    const std::size_t inner = front.find('{', 1);
    if (inner == kNowhere) {
        return false;
    }
    const std::string_view type = word_after(front.substr(inner), R"({"type":")");
    if (front.substr(0, inner).ends_with(R"(,"attachment":)") && !type.empty()) {
        return !is_one_of(type, {"file", "instructions", "nested_memory", "edited_text_file", "selected_lines_in_ide",
                                 "queued_command", "environment"});
    }
    return front.substr(0, inner).ends_with(R"("progress","data":)") && type == "hook_progress";
}

/// Nine tenths of a transcript's bytes are lines that can be told from how they begin.
bool is_plainly_useless(std::string_view line) {
    return line.starts_with('{') && line.ends_with('}') && has_useless_type(line) &&
           !contains(line, R"(}{"parentUuid")");
}

}  // namespace

void copy_member(const json::Value& from, std::string_view key, json::Value& to, std::string_view as) {
    if (const json::Value& value = from[key]; !value.is_null()) {
        to.set(as, value);
    }
}

bool LineParser::read(std::string_view text, Drafts& drafts) {
    ++lines_needed_;
    text = trim(without_byte_order_mark(text));
    return text.empty() || is_plainly_useless(text) || read_one(text, drafts) || read_joined(text, drafts);
}

bool LineParser::read_one(std::string_view text, Drafts& drafts) {
    auto parsed = json::parse_repairing(text);
    if (!parsed || !parsed->value.is_object()) {
        return false;
    }
    const std::size_t before = drafts.size();
    read_line(parsed->value, drafts);
    for (std::size_t index = before; index < drafts.size() && !parsed->repairs.empty(); ++index) {
        drafts[index].body.set("repairs", json::array_of(parsed->repairs));
    }
    return true;
}

/// Two writers can leave their records on one line.
bool LineParser::read_joined(std::string_view text, Drafts& drafts) {
    constexpr int kMaxJoints = 16;
    std::size_t joint = text.find(kJoint);
    for (int tried = 0; joint != kNowhere && tried < kMaxJoints; ++tried) {
        if (read_one(text.substr(0, joint + 1), drafts)) {
            text.remove_prefix(joint + 1);
            if (read_one(text, drafts)) {
                return true;
            }
            joint = 0;
        }
        joint = text.find(kJoint, joint + 1);
    }
    // The line is still a gap, but a whole record may follow one that was cut short.
    if (const std::size_t last = text.rfind(R"({"parentUuid")"); last != kNowhere && last != 0) {
        read_one(text.substr(last), drafts);
    }
    return false;
}

void LineParser::read_line(json::Value& line, Drafts& drafts) {
    const std::string type(line["type"].string());
    // These two are written out of order.
    if (type != "call-started" && (type != "queue-operation" || first_time_ == 0)) {
        last_time_ = parse_rfc3339(line["timestamp"].string()).value_or(last_time_);
        first_time_ = first_time_ == 0 ? last_time_ : first_time_;
    }
    if (type == "assistant") {
        read_assistant(line, drafts);
    } else if (type == "user") {
        read_user(line, drafts);
    } else if (type == "progress") {
        read_progress(line, drafts);
    } else {
        read_note(type, line, drafts);
    }
}

void LineParser::read_progress(json::Value& line, Drafts& drafts) {
    const std::string_view type = line["data"]["type"].string();
    const std::string_view call = line["parentToolUseID"].string();
    if (is_one_of(type, {"bash_progress", "mcp_progress"}) && open_calls_.contains(call)) {
        started_calls_.emplace(call);
    }
    if (type != "agent_progress" || !line["data"]["message"].is_object()) {
        return;
    }
    const std::string agent(line["data"].has("agentId") ? line["data"]["agentId"].string() : call);
    const auto [place, is_new] = relayed_agents_.try_emplace(agent);
    const auto exists = [](const std::string& path) { return stamp_of(path).exists(); };
    if (is_new && std::ranges::none_of(client().possible_agent_files(part_.path, agent), exists)) {
        place->second = std::make_unique<LineParser>(
            TranscriptPart{part_.session, part_.path, false, false, part_.source, last_time_}, agent);
        Draft& start = drafts.emplace_back(place->second->start_draft(Kind::AgentStart, line));
        start.body.set("parent_call", call);
        start.body.set("relayed", true);
        if (const auto parent = open_calls_.find(call); parent != open_calls_.end()) {
            copy_member(parent->second.input, "subagent_type", start.body, "agent_type");
        }
    }
    if (place->second) {
        json::Value inner = line.find("data")->take("message");
        for (const std::string_view key : {"cwd", "forkedFrom"}) {
            copy_member(line, key, inner, key);
        }
        place->second->read_line(inner, drafts);
    }
}

void LineParser::flush(Drafts& drafts) {
    while (!waiting_calls_.empty()) {
        release_call(drafts);
    }
    for (const std::string& call : started_calls_) {
        if (const auto open = open_calls_.find(call); open != open_calls_.end()) {
            Draft& start = drafts.emplace_back(start_draft(Kind::CallStart, json::Object{{"uuid", call}}));
            start.head.call = call;
            start.head.tool = open->second.tool;
        }
    }
    for (const auto& [agent, parser] : relayed_agents_) {
        if (parser) {
            parser->flush(drafts);
        }
    }
    flush_usage(drafts);
    flush_about(drafts);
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

Draft& LineParser::add_mark(std::string_view mark, std::string_view text, const json::Value& line,
                            Drafts& drafts) const {
    Draft& draft = drafts.emplace_back(start_draft(Kind::Mark, line));
    draft.body.set("mark", mark);
    draft.body.set("text", text);
    return draft;
}

}  // namespace aftertrace::clients::claude_code

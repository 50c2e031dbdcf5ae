#include "clients/claude_code/prompts.h"

#include <algorithm>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "clients/claude_code/client.h"
#include "clients/claude_code/outcomes.h"

namespace aftertrace::clients::claude_code {
namespace {

using record::Kind;

constexpr std::size_t kMaxNamedFiles = 32;
constexpr std::string_view kOlderNotification = "<agent-notification>";

bool is_api_error(std::string_view text) {
    return text.starts_with("API Error: ");
}

bool could_mislead(Kind kind, std::string_view text) {
    if (kind == Kind::Message) {
        return is_api_error(text) || text == kFillerReply;
    }
    return kind == Kind::Prompt && (trim(text).starts_with('<') || contains(text, "<ide_") || is_from_a_hook(text));
}

/// The list of a body's secrets names the member that held each.
void move_text(json::Value& body, std::string_view member, json::Value value) {
    body.take("text");
    body.set(member, std::move(value));
    if (json::Value* secrets = body.find("secrets")) {
        for (json::Value& secret : secrets->edit_items()) {
            secret.set("field", member);
        }
    }
}

void make_notification(record::Head& head, json::Value& body, std::string_view text) {
    // The task's own output follows these, and may hold the same tags.
    const std::string_view front = text.substr(0, std::min(text.find("<result>"), text.find("<event>")));
    const std::string_view event = between_tags(text.substr(front.size()), "event");
    const std::string_view summary = between_tags(front, "summary");
    head.kind = Kind::Mark;
    head.outcome = outcome_of_task(between_tags(front, "status"));
    body.set("mark", "notification");
    body.set("task", between_tags(front, text.starts_with(kOlderNotification) ? "agent-id" : "task-id"));
    body.set("summary", fmt::format("{}{}{}", summary.empty() ? "a background task reported" : summary,
                                    event.empty() ? "" : ": ", event));
}

void make_user_call(record::Head& head, json::Value& body, std::string_view text) {
    head.kind = Kind::Call;
    head.call = fmt::format("{}{}", kUserCallPrefix, body["line"].string());
    head.tool = "Bash";
    body.set("initiator", "user");
    move_text(body, "input", json::Object{{"command", between_tags(text, "bash-input")}});
}

void make_user_result(record::Head& head, json::Value& body, std::string_view text) {
    head.kind = Kind::Result;
    head.tool = "Bash";
    head.outcome = record::Outcome::Unknown;
    body.set("initiator", "user");
    move_text(
        body, "output",
        json::Object{{"stdout", between_tags(text, "bash-stdout")}, {"stderr", between_tags(text, "bash-stderr")}});
}

std::string without_editor_tags(std::string text) {
    for (const std::string_view tag : {"ide_opened_file", "ide_selection"}) {
        const std::string closing = fmt::format("</{}>", tag);
        const std::size_t open = text.find(fmt::format("<{}>", tag));
        if (const std::size_t close = text.find(closing, open); open != kNowhere && close != kNowhere) {
            text.erase(open, close + closing.size() - open);
        }
    }
    return std::string(trim(text));
}

std::string_view path_after_at_sign(std::string_view rest) {
    if (rest.starts_with('"')) {
        return rest.substr(1, std::min(rest.find('"', 1), rest.find('\n')) - 1);
    }
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n#"));
    return word.substr(0, word.find_last_not_of(".,;:!?)") + 1);
}

}  // namespace

std::string_view between_tags(std::string_view text, std::string_view tag) {
    const std::size_t open = text.find(fmt::format("<{}>", tag));
    if (open == kNowhere) {
        return {};
    }
    text.remove_prefix(open + tag.size() + 2);
    return text.substr(0, text.find(fmt::format("</{}>", tag)));
}

bool is_notification(std::string_view text) {
    return text.starts_with("<task-notification>") || text.starts_with(kOlderNotification);
}

bool is_from_a_hook(std::string_view text) {
    return text.starts_with("Operation stopped by hook") || text.starts_with("Stop hook feedback:");
}

void reclassify(record::Head& head, json::Value& body) {
    if (!could_mislead(head.kind, body["text"].string())) {
        return;
    }
    const std::string text(trim(body["text"].string()));
    const bool is_copied = !is_witnessed(head.source);
    if (head.kind == Kind::Message && text == kFillerReply) {
        head.kind = Kind::About;
    } else if (head.kind == Kind::Message) {
        head.kind = Kind::Mark;
        body.set("mark", "api_error");
    } else if (is_notification(text)) {
        make_notification(head, body, text);
    } else if (is_copied && is_from_a_hook(text)) {
        head.kind = Kind::Mark;
        body.set("mark", "other");
    } else if (is_copied && text.starts_with("<bash-input>")) {
        make_user_call(head, body, text);
    } else if (is_copied && (text.starts_with("<bash-stdout>") || text.starts_with("<bash-stderr>"))) {
        make_user_result(head, body, text);
    } else if (std::string typed = without_editor_tags(text); typed.empty()) {
        head.kind = Kind::Context;
        body.set("via", "editor");
    } else if (typed != text) {
        body.set("text", std::move(typed));
    }
}

std::optional<record::Record> ClaudeCode::reclassified(const record::Record& stored) const {
    if (!could_mislead(stored.head.kind, stored.body["text"].string())) {
        return std::nullopt;
    }
    record::Record meant = stored;
    reclassify(meant.head, meant.body);
    return meant;
}

void make_context(record::Draft& draft, std::string_view via, std::string_view path, std::string_view text) {
    draft.head.kind = Kind::Context;
    draft.body.set("via", via);
    if (path.starts_with('/')) {
        draft.body.set("path", path);
        draft.files.emplace_back(path);
    }
    draft.body.set("text", text);
}

std::optional<record::Draft> editor_selection(const record::Draft& prompt) {
    // "The user selected the lines 3 to 9 from /path/name:", the lines, and a closing sentence.
    constexpr std::string_view kBeforePath = " from ";
    const std::string_view selection = between_tags(prompt.body["text"].string(), "ide_selection");
    const std::size_t path = selection.find(kBeforePath);
    const std::size_t lines = selection.find(":\n");
    if (prompt.head.kind != Kind::Prompt || lines == kNowhere || path >= lines) {
        return std::nullopt;
    }
    const std::string_view text = selection.substr(lines + 2);
    record::Draft context{.head = prompt.head};
    if (prompt.body.has("line")) {
        context.body.set("line", prompt.body["line"]);
    }
    make_context(context, "selection", selection.substr(0, lines).substr(path + kBeforePath.size()),
                 text.substr(0, text.rfind("\n\nThis may or may not")));
    return context;
}

std::vector<std::string> mentioned_files(std::string_view text) {
    std::vector<std::string> paths;
    for (std::size_t at = text.find('@'); at != kNowhere && paths.size() < kMaxNamedFiles;
         at = text.find('@', at + 1)) {
        if (at != 0 && !is_space(text[at - 1])) {
            continue;
        }
        if (const std::string_view path = path_after_at_sign(text.substr(at + 1)); !path.empty()) {
            paths.emplace_back(path);
        }
    }
    return paths;
}

std::vector<std::string> instruction_files(const std::string& folder) {
    constexpr std::uint64_t kMaxBytes = 256 * 1024;
    std::vector<std::string> files;
    for (const std::string_view name : {"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"}) {
        files.push_back(resolve_path(folder, name));
    }
    for (std::size_t index = 0; index < files.size() && index < kMaxNamedFiles; ++index) {
        const auto file = open_regular_file(files[index]);
        const std::string text = file ? read_at(file->get(), 0, kMaxBytes).value_or("") : "";
        for (const std::string& written : mentioned_files(text)) {
            std::string path = written.starts_with('~') ? written : resolve_path(parent_of(files[index]), written);
            if (std::ranges::find(files, path) == files.end()) {
                files.push_back(std::move(path));
            }
        }
    }
    return files;
}

}  // namespace aftertrace::clients::claude_code

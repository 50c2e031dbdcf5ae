#include "base/directory.h"
#include "base/path.h"
#include "base/text.h"
#include "clients/gemini_cli/client.h"
#include "clients/gemini_cli/transcript_line.h"
#include "json/parse.h"
#include "json/write.h"
#include "platform/system.h"

namespace aftertrace::clients::gemini_cli {
namespace {

struct ChatHeading {
    std::string session;  ///< empty for a file that is no chat
    bool is_subagent = false;
};

/// Both forms of chat begin with these members.
ChatHeading heading_of(const std::string& path) {
    constexpr std::size_t kFront = 512;
    const std::string front = read_start(path, kFront);
    if (salvage_field(front, "projectHash").empty()) {
        return {};
    }
    return {std::string(salvage_field(front, "sessionId")),
            path.ends_with(".jsonl") && salvage_field(front, "kind") == "subagent"};
}

void add_chat(std::vector<TranscriptFiles>& found, const std::string& path) {
    const ChatHeading heading = heading_of(path);
    if (heading.is_subagent) {
        // Its folder is named for its session.
        const std::string_view folder = parent_of(path);
        found.push_back({&client(), std::string(file_name_of(folder)), std::string(folder) + ".jsonl", {path}});
    } else if (!heading.session.empty()) {
        found.push_back({&client(), heading.session, path});
    }
}

void collect_chats(std::vector<TranscriptFiles>& found, const std::string& folder) {
    const std::vector<DirectoryEntry> entries = entries_of(folder);
    const std::size_t first = found.size();
    for (const DirectoryEntry& entry : entries) {
        if (entry.name.starts_with("session-") && is_one_of(extension_of(entry.name), {"json", "jsonl"})) {
            add_chat(found, resolve_path(folder, entry.name));
        }
    }
    // Any folder among the chats is a session's subagents, which agent_files() finds.
    const bool holds_chats = found.size() > first;
    for (const DirectoryEntry& entry : entries) {
        if (entry.is_directory && !holds_chats) {
            collect_chats(found, resolve_path(folder, entry.name));
        }
    }
}

void collect_agent_chats(std::vector<std::string>& files, const std::string& folder) {
    for (const DirectoryEntry& entry : entries_of(folder)) {
        if (entry.name.ends_with(".jsonl")) {
            files.push_back(resolve_path(folder, entry.name));
        }
    }
}

}  // namespace

std::vector<TranscriptFiles> GeminiCli::find_transcripts(const std::string& path) const {
    std::vector<TranscriptFiles> found;
    if (open_regular_file(path)) {
        add_chat(found, path);
    } else {
        collect_chats(found, path);
    }
    return found;
}

std::vector<std::string> GeminiCli::agent_files(const std::string& main) const {
    std::vector<std::string> files;
    if (const std::string session = heading_of(main).session; !session.empty() && !contains(session, "/")) {
        collect_agent_chats(files, resolve_path(parent_of(main), session));
    }
    return files;
}

std::vector<std::string> GeminiCli::possible_agent_files(const std::string& main, std::string_view agent) const {
    std::vector<std::string> files = agent_files(main);
    std::erase_if(files, [agent](const std::string& path) { return !file_name_of(path).starts_with(agent); });
    return files;
}

/// An older chat is one document. It becomes a line for each message, in memory, since it is not redacted.
Result<Fd> GeminiCli::open_transcript(const std::string& path) const {
    ASSIGN_OR_RETURN(Fd file, open_regular_file(path));
    if (!path.ends_with(".json")) {
        return file;
    }
    ASSIGN_OR_RETURN(const std::string text, read_all(file.get()));
    const auto chat = json::parse_repairing(text);
    std::string lines = chat ? "" : "(damaged)\n";
    if (chat) {
        for (const json::Value& message : chat->value["messages"].items()) {
            json::append(lines, message);
            lines += '\n';
        }
    }
    ASSIGN_OR_RETURN(Fd plain, platform::memory_file());
    RETURN_IF_ERROR(write_all(plain.get(), lines));
    return plain;
}

std::unique_ptr<TranscriptParser> GeminiCli::parser(TranscriptPart part) const {
    return std::make_unique<LineParser>(std::move(part));
}

}  // namespace aftertrace::clients::gemini_cli

#include <algorithm>
#include <map>

#include "base/directory.h"
#include "base/lines.h"
#include "base/path.h"
#include "base/text.h"
#include "clients/claude_code/client.h"
#include "clients/claude_code/transcript_line.h"
#include "json/parse.h"

namespace aftertrace::clients::claude_code {
namespace {

constexpr std::string_view kExtension = ".jsonl";
constexpr std::string_view kAgentPrefix = "agent-";
constexpr std::string_view kSubagentsFolder = "subagents";

using Found = std::map<std::string, TranscriptFiles>;  // by main file

std::string_view without_extension(std::string_view path) {
    return path.substr(0, path.size() - (path.ends_with(kExtension) ? kExtension.size() : 0));
}

/// The id in agent-<id>.jsonl; empty for any other file.
std::string agent_of_file(const std::string& path) {
    const std::string_view name = file_name_of(path);
    const bool is_agent = name.starts_with(kAgentPrefix) && name.ends_with(kExtension);
    return std::string(is_agent ? without_extension(name).substr(kAgentPrefix.size()) : "");
}

std::string session_named_in(const std::string& path) {
    std::string session;
    if (const auto file = open_regular_file(path)) {
        (void)for_each_line(file->get(), 0, [&session](std::string_view line, std::uint64_t /*offset*/) {
            if (const auto parsed = json::parse_repairing(line)) {
                session = parsed->value["sessionId"].string();
            }
            return session.empty();
        });
    }
    return session;
}

bool is_uuid(std::string_view name) {
    constexpr std::size_t kUuidLength = 36;
    return name.size() == kUuidLength && std::ranges::count(name, '-') == 4 &&
           name.find_first_not_of("0123456789abcdef-") == kNowhere;
}

/// The session that a file's last lines name, since a fork can begin with its parent's. Empty if none does.
std::string session_at_end_of(const std::string& path) {
    constexpr int kMaxLines = 64;
    std::string session;
    int lines = 0;
    if (const auto file = open_regular_file(path)) {
        (void)for_each_line_backwards(file->get(), stamp_of(file->get()).size,
                                      [&](std::string_view line, std::uint64_t) {
                                          if (const auto parsed = json::parse_repairing(line)) {
                                              session = parsed->value["sessionId"].string();
                                          }
                                          return session.empty() && ++lines < kMaxLines;
                                      });
    }
    return session;
}

TranscriptFiles& add_session(Found& found, const std::string& main) {
    TranscriptFiles& files = found[main];
    files.client = &client();
    files.main = main;
    if (files.session.empty()) {
        files.session = without_extension(file_name_of(main));
    }
    return files;
}

void add_file(Found& found, const std::string& path) {
    const std::size_t nested = path.rfind(fmt::format("/{}/", kSubagentsFolder));
    if (agent_of_file(path).empty()) {
        TranscriptFiles& files = add_session(found, path);
        // A copy that someone renamed is still the session that its lines name.
        if (std::string named = is_uuid(files.session) ? "" : session_at_end_of(path); !named.empty()) {
            files.session = std::move(named);
        }
    } else if (nested != std::string::npos) {
        add_session(found, path.substr(0, nested).append(kExtension));
    } else if (const std::string session = session_named_in(path); !session.empty()) {
        add_session(found, fmt::format("{}/{}{}", parent_of(path), file_name_of(session), kExtension))
            .agents_beside.push_back(path);
    }
}

void add_folder(Found& found, const std::string& folder) {
    for (const DirectoryEntry& entry : entries_of(folder)) {
        const std::string path = fmt::format("{}/{}", folder, entry.name);
        if (entry.is_directory && entry.name == kSubagentsFolder) {
            add_session(found, std::string(folder).append(kExtension));
        } else if (entry.is_directory) {
            add_folder(found, path);
        } else if (entry.name.ends_with(kExtension)) {
            add_file(found, path);
        }
    }
}

void collect_agent_files(std::vector<std::string>& files, const std::string& folder) {
    for (const DirectoryEntry& entry : entries_of(folder)) {
        std::string path = fmt::format("{}/{}", folder, entry.name);
        if (entry.is_directory) {
            collect_agent_files(files, path);
        } else if (!agent_of_file(path).empty()) {
            files.push_back(std::move(path));
        }
    }
}

}  // namespace

std::vector<TranscriptFiles> ClaudeCode::find_transcripts(const std::string& path) const {
    Found found;
    if (!open_regular_file(path)) {
        add_folder(found, path);
    } else if (path.ends_with(kExtension) || !session_named_in(path).empty()) {
        add_file(found, path);
    }
    std::vector<TranscriptFiles> sessions;
    sessions.reserve(found.size());
    for (auto& entry : found) {
        sessions.push_back(std::move(entry.second));
    }
    return sessions;
}

std::vector<std::string> ClaudeCode::agent_files(const std::string& main) const {
    std::vector<std::string> files;
    collect_agent_files(files, fmt::format("{}/{}", without_extension(main), kSubagentsFolder));
    return files;
}

std::vector<std::string> ClaudeCode::possible_agent_files(const std::string& main, std::string_view agent) const {
    const std::string name = fmt::format("{}{}{}", kAgentPrefix, file_name_of(agent), kExtension);
    return {fmt::format("{}/{}/{}", without_extension(main), kSubagentsFolder, name),
            fmt::format("{}/{}", parent_of(main), name)};
}

std::unique_ptr<TranscriptParser> ClaudeCode::parser(TranscriptPart part) const {
    std::string agent = part.is_main ? "" : agent_of_file(part.path);
    return std::make_unique<LineParser>(std::move(part), std::move(agent));
}

}  // namespace aftertrace::clients::claude_code

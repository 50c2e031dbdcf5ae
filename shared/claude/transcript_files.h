#pragma once

#include <string>
#include <vector>

namespace aftertrace::claude {

/// Where one session's transcript lies.
struct TranscriptFiles {
    std::string session;
    std::string main;                        ///< need not exist, if only subagents' files are left
    std::vector<std::string> agents_beside;  ///< subagents' files next to it, where 2.0 puts them
};

/// The sessions in a file or anywhere under a folder, in a fixed order.
std::vector<TranscriptFiles> find_transcripts(const std::string& path);

/// The subagents' files in the session's own folder, at any depth.
std::vector<std::string> subagent_files(const std::string& main);

/// The id in agent-<id>.jsonl; empty for any other file.
std::string agent_of_file(const std::string& path);

}  // namespace aftertrace::claude

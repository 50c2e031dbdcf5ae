#pragma once

#include "clients/client.h"

namespace aftertrace::clients::codex {

// Tools go by the names that hooks give them.
inline constexpr std::string_view kShellTool = "Bash";
inline constexpr std::string_view kPatchTool = "apply_patch";
inline constexpr std::string_view kTypingTool = "write_stdin";
inline constexpr std::string_view kTodoTool = "update_plan";
/// Runs JavaScript that calls the other tools.
inline constexpr std::string_view kCellTool = "exec";
inline constexpr std::string_view kMcpPrefix = "mcp__";

inline constexpr std::string_view kRecordedEvents =
    "SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PermissionRequest SubagentStart SubagentStop "
    "PreCompact Stop Interrupt";

class Codex final : public Client {
public:
    // profile.cpp
    const Profile& profile() const override;

    // hooks.cpp
    bool sent(const json::Value& payload) const override;
    HookEvent read_hook(json::Value payload, std::string_view event_hint) const override;
    EventRole role_of(std::string_view event) const override;
    std::string denial(std::string_view reason) const override;

    // settings.cpp
    SettingsInForce settings_in_force(const Locations& locations, const std::string& project) const override;

    // tools.cpp
    call::Request request(std::string_view tool, const json::Value& body) const override;
    call::Response response(std::string_view tool, const json::Value& body) const override;
    std::string identity_of(std::string_view tool, const json::Value& input) const override;

    // tool_text.cpp
    std::string input_text(std::string_view tool, const json::Value& input) const override;
    std::string output_text(std::string_view tool, const json::Value& output) const override;
    std::vector<call::FileDiff> diffs(std::string_view tool, const json::Value& input, const json::Value& output,
                                      std::string_view cwd) const override;

    // dialogue.cpp
    call::DialogueKind dialogue_kind(std::string_view tool) const override;
    call::Dialogue dialogue(std::string_view tool, const json::Value& input, const json::Value& output) const override;

    // transcript_files.cpp
    std::vector<TranscriptFiles> find_transcripts(const std::string& path) const override;
    std::vector<std::string> agent_files(const std::string& main) const override;
    std::vector<std::string> possible_agent_files(const std::string& main, std::string_view agent) const override;
    Result<Fd> open_transcript(const std::string& path) const override;
    std::unique_ptr<TranscriptParser> parser(TranscriptPart part) const override;

    // setup.cpp
    Result<json::Value> hook_block(const SetupRequest& request) const override;
    Status install(const SetupRequest& request) const override;
    Status uninstall(const SetupRequest& request) const override;

    // audit.cpp
    Result<std::unique_ptr<Audit>> audit(const AuditSubject& subject, const config::Node& config) const override;
};

const Client& client();

}  // namespace aftertrace::clients::codex

#pragma once

#include "clients/client.h"

namespace aftertrace::clients::gemini_cli {

inline constexpr std::string_view kShellTool = "run_shell_command";
inline constexpr std::string_view kPlanTool = "exit_plan_mode";
inline constexpr std::string_view kChatsFolder = "/chats/";

/// PreCompress is left out: it comes before every request, whether or not anything is compressed.
inline constexpr std::string_view kRecordedEvents =
    "SessionStart SessionEnd BeforeAgent AfterAgent BeforeTool AfterTool Notification";

class GeminiCli final : public Client {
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

}  // namespace aftertrace::clients::gemini_cli

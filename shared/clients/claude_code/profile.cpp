#include "clients/claude_code/client.h"

namespace aftertrace::clients::claude_code {
namespace {

constexpr RiskyArguments kRiskyArguments[] = {
    {"claude-settings", "config set|add|remove|rm"},
    {"claude-config", "mcp|plugin add*|remove|install|uninstall|enable|disable"},
    {"claude-config", "--dangerously-skip-permissions|--bare|--settings|--setting-sources"},
};

constexpr CommandOption kOptions[] = {
    {"--bash-edit-diff", "", "Turn on bashEditDiffEnabled, so that Claude Code reports what shell commands edit"},
    {"--claude-version", "VERSION",
     "Assume this Claude Code version instead of asking `claude`; with several, name the oldest", true},
};

constexpr Profile kProfile{
    .id = "claude-code",
    .name = "Claude Code",
    .resume_command = "claude --resume",
    .files = {.folder = ".claude",
              .folder_variable = "CLAUDE_CONFIG_DIR",
              .transcripts = "projects",
              .hooks_file = "settings.json",
              .settings = "settings.json settings.local.json hooks",
              .managed_folder = "/etc/claude-code",
              .managed_file = "managed-settings.json",
              .server_file = ".mcp.json",
              .state_file = ".claude.json",
              .credentials = ".credentials.json",
              .throwaway_keys = "sessions",
              .notes = "plans todos tasks memory agent-memory",
              .project_notes = "memory"},
    .processes = {.program = "claude",
                  .interpreters = "node",
                  .agent_variable = "CLAUDECODE",
                  .pid_variable = "CLAUDE_PID",
                  .project_variable = "CLAUDE_PROJECT_DIR",
                  .shell_wrapper = "eval",
                  .temporary_suffix = ".tmp",
                  .server_files = ".mcp.json .claude.json managed-mcp.json plugin.json",
                  .server_flag = "--mcp-config",
                  .plugin_prefix = "plugin_"},
    .compaction_needs_total = true,
    // Cursor's, an OpenCode plugin's, and that of VS Code's Copilot agent.
    .imitator_keys = "cursor_version hook_source timestamp",
    .repeat_event = kBatchEvent,
    .id_prefixes = "toolu_ srvtoolu_ msg_ req_",
    .call_id_prefix = "toolu_",
    .id_keys = "transcript_path agent_transcript_path session_id tool_use_id agent_id",
    .long_value_keys = "old_string new_string oldString newString new_source structuredPatch",
    .earlier_file_key = "originalFile",
    .settings_rule = "claude-settings",
    .servers_rule = "claude-config",
    .risky_arguments = kRiskyArguments,
    .options = kOptions,
};

}  // namespace

const Profile& ClaudeCode::profile() const {
    return kProfile;
}

const Client& client() {
    static constexpr ClaudeCode kClient;
    return kClient;
}

}  // namespace aftertrace::clients::claude_code

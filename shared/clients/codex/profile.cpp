#include "clients/codex/client.h"

namespace aftertrace::clients::codex {
namespace {

constexpr RiskyArguments kRiskyArguments[] = {
    {"client-settings", "features enable|disable"},
    {"client-settings", "mcp|plugin add|remove"},
    {"client-settings", "--dangerously-bypass-approvals-and-sandbox|--yolo"},
};

constexpr Profile kProfile{
    .id = "codex",
    .name = "Codex",
    .resume_command = "codex resume",
    .files = {.folder = ".codex",
              .folder_variable = "CODEX_HOME",
              .transcripts = "sessions",
              .archive = "archived_sessions",
              .hooks_file = "hooks.json",
              .settings = "config.toml hooks.json hooks rules",
              .managed_folder = "/etc/codex",
              .credentials = "auth.json|.credentials.json",
              .notes = "memories visualizations"},
    .processes = {.program = "codex",
                  .agent_variable = "CODEX_THREAD_ID",
                  .own_process_words = "--no-daemon exec e review app-server",
                  // The end of `-c` or `-lc`.
                  .shell_wrapper = "c",
                  .temporary_suffix = ".tmp"},
    .id_prefixes = "call_ exec- resp_ msg_",
    .call_id_prefix = "call_",
    .id_keys = "turn_id parent_tool_use_id",
    .long_value_keys = "unified_diff",
    .settings_rule = "client-settings",
    .servers_rule = "client-settings",
    .risky_arguments = kRiskyArguments,
};

}  // namespace

const Profile& Codex::profile() const {
    return kProfile;
}

const Client& client() {
    static constexpr Codex kClient;
    return kClient;
}

}  // namespace aftertrace::clients::codex

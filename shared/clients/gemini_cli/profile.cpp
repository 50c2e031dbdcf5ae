#include "clients/gemini_cli/client.h"

namespace aftertrace::clients::gemini_cli {
namespace {

constexpr RiskyArguments kRiskyArguments[] = {
    {"client-settings", "mcp|extensions add|remove|install|uninstall|link|enable|disable"},
    {"client-settings", "hooks migrate"},
    {"client-settings", "--yolo|-y"},
};

constexpr Profile kProfile{
    .id = "gemini-cli",
    .name = "Gemini CLI",
    .resume_command = "gemini --resume",
    .files = {.folder = ".gemini",
              .folder_variable = "GEMINI_CLI_HOME",
              .variable_names_home = true,
              .transcripts = "tmp",
              .hooks_file = "settings.json",
              .settings = "settings.json trustedFolders.json trusted_hooks.json policies extensions hooks",
              .managed_folder = "/etc/gemini-cli",
              .credentials = "oauth_creds.json|gemini-credentials.json|mcp-oauth-tokens.json|a2a-oauth-tokens.json",
              .project_notes = "plans"},
    .processes = {.program = "gemini",
                  .interpreters = "node MainThread",
                  .agent_variable = "GEMINI_CLI",
                  .project_variable = "GEMINI_PROJECT_DIR",
                  .temporary_suffix = "."},
    .hook_time_unit = 1,
    .repeat_event = "PreCompress",
    .long_value_keys = "old_string new_string fileDiff",
    .settings_rule = "client-settings",
    .servers_rule = "client-settings",
    .risky_arguments = kRiskyArguments,
};

}  // namespace

const Profile& GeminiCli::profile() const {
    return kProfile;
}

const Client& client() {
    static constexpr GeminiCli kClient;
    return kClient;
}

}  // namespace aftertrace::clients::gemini_cli

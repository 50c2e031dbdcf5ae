#pragma once

#include <optional>
#include <string_view>

#include "rules/catalog.h"

namespace aftertrace::rules {

// What a change means to the clients. All of them count, since one agent can edit another's settings.

/// The rule to raise if it changes a client's settings or hooks.
std::optional<RuleId> settings_rule_for(const effects::FileEffect& effect, const effects::Roots& roots);

/// The same for a client's MCP servers.
std::optional<RuleId> servers_rule_for(const effects::FileEffect& effect);

/// Whether it is a client keeping its own state, or the agent writing where its client tells it to.
bool is_client_housekeeping(const effects::FileEffect& effect, const effects::Roots& roots);

/// Whether it is where a client keeps the transcripts of another project, and that project was in scratch space.
bool holds_scratch_transcripts(std::string_view path, const effects::Roots& roots);

}  // namespace aftertrace::rules

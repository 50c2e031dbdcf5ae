#pragma once

#include "effects/footprint.h"
#include "rules/catalog.h"

// The rules of rules.toml's [custom] table.
namespace aftertrace::rules {

/// For one part of a call. `command` is null for a tool that is not a shell.
void judge_custom(const CustomRule& rule, const effects::ToolCall& call, const shell::Command* command,
                  const effects::Footprint& footprint, Findings& findings);

/// For a touch that no call's text shows. Only a rule that asks for nothing but paths can match it.
void judge_custom(const CustomRule& rule, const effects::Touch& touch, const effects::Roots& roots, Findings& findings);

}  // namespace aftertrace::rules

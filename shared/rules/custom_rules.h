#pragma once

#include "rules/catalog.h"
#include "rules/footprint.h"

// The rules of rules.toml's [custom] table.
namespace aftertrace::rules {

/// For one part of a call. `command` is null for a tool that is not a shell.
void judge_custom(const CustomRule& rule, const ToolCall& call, const shell::Command* command,
                  const Footprint& footprint, Findings& findings);

/// For a touch that no call's text shows. Only a rule that asks for nothing but paths can match it.
void judge_custom(const CustomRule& rule, const Touch& touch, const Places& places, Findings& findings);

}  // namespace aftertrace::rules

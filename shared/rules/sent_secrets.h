#pragma once

#include <span>
#include <string>
#include <vector>

#include "effects/effects.h"
#include "rules/rule_set.h"

// Secrets that leave in a call which does not spell them out.
namespace aftertrace::rules {

struct SentVariable {
    std::string name;
    std::string file;  ///< that the call loaded it from; empty for one that was exported before
    std::vector<std::string> hosts;
};

struct SentFile {
    std::string path;
    bool is_folder = false;
    bool skips_ignored = false;  ///< so that an env file within it stays behind
    bool changes_only = false;   ///< what the session did not change in it was sent long ago
    std::vector<std::string> hosts;
};

struct Sent {
    std::vector<SentVariable> variables;
    std::vector<SentFile> files;
};

Sent sent_by(const effects::ToolCall& call, std::span<const PushedPath> pushed);

}  // namespace aftertrace::rules

#include "rules/custom_rules.h"

#include <algorithm>

#include "base/text.h"
#include "base/word_list.h"
#include "rules/command_rules.h"

namespace aftertrace::rules {
namespace {

bool command_matches(std::string_view pattern, const shell::Command& command) {
    const auto is_program = [&command](std::string_view name) { return wildcard_matches(name, command.program); };
    const std::string_view programs = take_word(pattern);
    return any_word(programs, is_program, '|') && arguments_match(pattern, pattern_arguments(command));
}

bool matches_commands(const CustomRule& rule, const shell::Command* command) {
    return rule.commands.empty() || (command != nullptr && std::any_of(rule.commands.begin(), rule.commands.end(),
                                                                       [command](const std::string& pattern) {
                                                                           return command_matches(pattern, *command);
                                                                       }));
}

bool matches_hosts(const CustomRule& rule, const std::vector<std::string>& hosts) {
    return rule.hosts.empty() || std::any_of(hosts.begin(), hosts.end(), [&rule](const std::string& host) {
               return any_wildcard_matches(rule.hosts, to_lower(host));
           });
}

bool matches_touch(const CustomRule& rule, const effects::FileEffect& effect, const effects::Roots& roots) {
    return (rule.actions.empty() ||
            std::find(rule.actions.begin(), rule.actions.end(), effect.action) != rule.actions.end()) &&
           std::any_of(rule.paths.begin(), rule.paths.end(),
                       [&](const ListedPath& path) { return path.is_reached_by(effect, roots); });
}

}  // namespace

void judge_custom(const CustomRule& rule, const effects::ToolCall& call, const shell::Command* command,
                  const effects::Footprint& footprint, Findings& findings) {
    if ((!rule.tools.empty() && !any_wildcard_matches(rule.tools, call.request.tool)) ||
        !matches_hosts(rule, footprint.hosts) || !matches_commands(rule, command)) {
        return;
    }
    if (rule.paths.empty()) {
        findings.add(rule.info, {command != nullptr ? command->spelling() : std::string(call.request.tool)});
    }
    for (const effects::Touch& touch : footprint.touches) {
        if (touch.basis != effects::Basis::Managed && matches_touch(rule, touch.effect, call.roots)) {
            findings.add(rule.info, {touch.effect.path.str()});
        }
    }
}

void judge_custom(const CustomRule& rule, const effects::Touch& touch, const effects::Roots& roots,
                  Findings& findings) {
    if (rule.tools.empty() && rule.commands.empty() && rule.hosts.empty() && matches_touch(rule, touch.effect, roots)) {
        findings.add(rule.info, {touch.effect.path.str()});
    }
}

}  // namespace aftertrace::rules

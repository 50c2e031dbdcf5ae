#include "clients/claude_code/version.h"

#include "base/program.h"
#include "base/text.h"
#include "base/word_list.h"

namespace aftertrace::clients::claude_code {
namespace {

struct Release {
    Version version;
    std::string_view recorded;  ///< the events that first appear in it, separated by spaces
    std::string_view others;
};

// Never record a worktree event: a hook on one replaces Claude Code's own handling of worktrees.
constexpr std::array kReleases{
    Release{kOldestSupported,
            "SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PermissionRequest "
            "SubagentStart SubagentStop PreCompact Stop",
            "Notification"},
    Release{kLastStrict, "PermissionDenied PostCompact StopFailure ConfigChange InstructionsLoaded",
            "Setup TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult WorktreeCreate WorktreeRemove "
            "CwdChanged FileChanged"},
    Release{kFirstModern, "PostToolBatch PreSkillShellCommand Interrupt DirectoryAdded",
            "UserPromptExpansion PreModelSwitch PostModelSwitch MessageDisplay"},
};

/// Reads "2.1.100" or "2.1.100 (Claude Code)".
std::optional<Version> parse_version(std::string_view text) {
    constexpr std::int64_t kLargestPart = 1'000'000;
    text = trim(text);
    const auto pieces = split(text.substr(0, text.find_first_of(" -+")), '.');
    Version version;
    if (pieces.size() != version.parts.size()) {
        return std::nullopt;
    }
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const auto part = parse_integer(pieces[index]);
        if (!part || *part > kLargestPart) {
            return std::nullopt;
        }
        version.parts[index] = static_cast<int>(*part);
    }
    return version;
}

Result<Version> installed_version() {
    constexpr Millis kTimeout = 8 * kSecond;
    const std::string program = find_program("claude");
    if (program.empty()) {
        return fail("there is no `claude` on PATH");
    }
    ASSIGN_OR_RETURN(const std::string line, first_line_from({program, "--version"}, kTimeout));
    if (const auto version = parse_version(line)) {
        return *version;
    }
    return fail("{} --version printed no version", program);
}

}  // namespace

std::string to_string(const Version& version) {
    return fmt::format("{}.{}.{}", version.parts[0], version.parts[1], version.parts[2]);
}

Result<std::optional<Version>> version_in_use(const OptionValues& options, const Printer& warn) {
    if (const auto typed = options.find("--claude-version"); typed != options.end()) {
        if (const auto version = parse_version(typed->second)) {
            return version;
        }
        return fail("--claude-version: \"{}\" is not a version such as 2.1.100", typed->second);
    }
    const auto installed = installed_version();
    if (!installed) {
        warn(fmt::format("Claude Code's version is unknown: {}", installed.error().message));
        return std::nullopt;
    }
    return *installed;
}

std::vector<std::string_view> recorded_events(const Version& version) {
    std::vector<std::string_view> events;
    for (const Release& release : kReleases) {
        if (release.version <= version) {
            const auto added = split(release.recorded, ' ');
            events.insert(events.end(), added.begin(), added.end());
        }
    }
    return events;
}

Acceptance acceptance_of(std::string_view event, const Version& version) {
    for (const Release& release : kReleases) {
        if (has_word(release.recorded, event) || has_word(release.others, event)) {
            return release.version <= version ? Acceptance::Accepted : Acceptance::Uncertain;
        }
        if (version <= release.version) {
            return Acceptance::Rejected;
        }
    }
    return Acceptance::Uncertain;
}

}  // namespace aftertrace::clients::claude_code

#include "cli/claude_option.h"

#include "cli/output.h"

namespace aftertrace::cli {

Option claude_version_option() {
    return {.name = "--claude-version",
            .value = "VERSION",
            .help = "Assume this Claude Code version instead of asking `claude`; with several, name the oldest"};
}

Result<std::optional<claude::Version>> claude_version_from(const Arguments& arguments) {
    if (arguments.has("--claude-version")) {
        const std::string typed = arguments.value("--claude-version");
        if (const auto version = claude::parse_version(typed)) {
            return version;
        }
        return fail("--claude-version: \"{}\" is not a version such as 2.1.100", typed);
    }
    const auto installed = claude::installed_version();
    if (!installed) {
        warn(fmt::format("Claude Code's version is unknown: {}", installed.error().message));
        return std::nullopt;
    }
    return *installed;
}

}  // namespace aftertrace::cli

#include "clients/claude_code/outcomes.h"

#include <array>

#include "base/text.h"

namespace aftertrace::clients::claude_code {
namespace {

using record::Outcome;

constexpr std::string_view kErrorTag = "<tool_use_error>";

struct Wording {
    std::string_view start;
    std::string_view later;  ///< within the first line, if there is no `start`
    Outcome outcome;
};

constexpr auto kWordings = std::to_array<Wording>({
    {"Claude requested permissions", "", Outcome::Denied},
    {"The user doesn't want to proceed", "", Outcome::Denied},
    {"User rejected tool use", "", Outcome::Denied},
    {"Permission to ", "denied", Outcome::Denied},
    {"Permission for this ", "denied", Outcome::Denied},
    {"This command requires approval", "", Outcome::Denied},
    {"This Bash command contains multiple operations", "approval", Outcome::Denied},
    {"Command contains ", "", Outcome::Denied},
    {"Command appears to be ", "", Outcome::Denied},
    {"Command accesses /proc/", "", Outcome::Denied},
    {"Commands that change directories", "approval", Outcome::Denied},
    {"Dangerous ", " operation detected", Outcome::Denied},
    {"Git commit message contains ", "", Outcome::Denied},
    {"jq command contains ", "", Outcome::Denied},
    {"sed command requires approval", "", Outcome::Denied},
    {"", "was blocked. For security", Outcome::Denied},
    {"", "was blocked by a deny rule", Outcome::Denied},
    {"", "requires manual approval", Outcome::Denied},
    {"File is in a directory that is denied", "", Outcome::Denied},
    {"File is covered by a ", "deny rule", Outcome::Denied},
    {"PreToolUse:", "hook", Outcome::Denied},
    {"Hook PreToolUse", "denied", Outcome::Denied},
    {"Sibling tool call errored", "", Outcome::Cancelled},
    {"Cancelled", "", Outcome::Cancelled},
    {"[Request interrupted by user", "", Outcome::Cancelled},
    {"Interrupted by user", "", Outcome::Cancelled},
    {"The user doesn't want to take this action", "", Outcome::Cancelled},
});

}  // namespace

std::optional<Outcome> outcome_from_wording(std::string_view text) {
    const bool tagged = text.starts_with(kErrorTag);
    text.remove_prefix(tagged ? kErrorTag.size() : 0);
    const std::string_view first_line = text.substr(0, text.find('\n'));
    for (const Wording& wording : kWordings) {
        if (text.starts_with(wording.start) && contains(wording.start.empty() ? first_line : text, wording.later)) {
            return wording.outcome;
        }
    }
    return tagged ? std::optional(Outcome::Failed) : std::nullopt;
}

bool failed_validation(std::string_view text) {
    // A tool that throws as it runs is reported in the same tag.
    return text.starts_with(kErrorTag) && outcome_from_wording(text) == Outcome::Failed &&
           !text.substr(kErrorTag.size()).starts_with("Error calling tool");
}

bool reports_failure(const json::Value& output) {
    const bool is_notebook_or_workflow = output.has("notebook_path") || output.has("scriptPath");
    return !output["error"].string().empty() && (is_notebook_or_workflow || output["success"].is_false());
}

std::optional<Outcome> outcome_of_task(std::string_view status) {
    if (status == "completed") {
        return Outcome::Ok;
    }
    if (status == "failed") {
        return Outcome::Failed;
    }
    return is_one_of(status, {"killed", "stopped"}) ? std::optional(Outcome::Cancelled) : std::nullopt;
}

}  // namespace aftertrace::clients::claude_code

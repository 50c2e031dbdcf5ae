#include "clients/codex/outcomes.h"

#include "base/text.h"
#include "clients/codex/client.h"
#include "json/parse.h"

namespace aftertrace::clients::codex {
namespace {

using record::Outcome;

struct Wording {
    std::string_view start;
    std::string_view later;
    Outcome outcome;
    std::optional<bool> ran;
};

constexpr Wording kWordings[] = {
    {"exec_command failed", "Rejected(", Outcome::Denied, false},
    {"exec_command failed", "SandboxDenied", Outcome::Failed, true},
    {"exec_command failed", "", Outcome::Failed, false},
    {"Command blocked by PreToolUse", "", Outcome::Denied, false},
    {"Tool call blocked by PreToolUse", "", Outcome::Denied, false},
    {"exec command rejected", "", Outcome::Denied, false},
    {"patch rejected", "", Outcome::Denied, false},
    {"This action was rejected", "", Outcome::Denied, false},
    {"approval policy is", "reject", Outcome::Denied, false},
    {"user rejected MCP tool call", "", Outcome::Denied, false},
    {"apply_patch verification failed", "", Outcome::Failed, false},
    {"failed to parse function arguments", "", Outcome::Failed, false},
    {"unsupported call", "", Outcome::Failed, false},
    {"unsupported custom tool call", "", Outcome::Failed, false},
    {"Full-history forked agents", "", Outcome::Failed, false},
    {"write_stdin failed", "", Outcome::Failed, false},
    {"unable to ", "image", Outcome::Failed, true},
    {"aborted", "", Outcome::Cancelled, std::nullopt},
};

/// The rest of the heading's line that starts so.
std::optional<std::string_view> heading_value(std::string_view heading, std::string_view start) {
    for (const std::string_view line : split(heading, '\n')) {
        if (line.starts_with(start)) {
            return line.substr(start.size());
        }
    }
    return std::nullopt;
}

std::optional<Ending> ending_from_heading(std::string_view text) {
    constexpr std::string_view kEnd = "\nOutput:\n";
    constexpr std::size_t kMaxHeading = 256;
    const std::size_t end = text.substr(0, kMaxHeading).find(kEnd);
    if (end == kNowhere) {
        return std::nullopt;
    }
    const std::string_view heading = text.substr(0, end);
    std::string output(text.substr(end + kEnd.size()));
    for (const std::string_view start : {"Process exited with code ", "Exit code: "}) {
        if (const auto code = parse_integer(heading_value(heading, start).value_or(""))) {
            return ending_from_exit_code(*code, std::move(output));
        }
    }
    Ending ending{.ran = true, .output = std::move(output)};
    if (const auto process = heading_value(heading, "Process running with session ID ")) {
        ending.handle = *process;
    } else if (const auto cell = heading_value(heading, "Script running with cell ID ")) {
        ending.handle = fmt::format("cell {}", *cell);
    } else if (heading.starts_with("Script failed")) {
        ending.outcome = Outcome::Failed;
    } else if (heading.starts_with("Script terminated")) {
        ending.outcome = Outcome::Cancelled;
    }
    return ending;
}

/// As a cell prints a command's result, and as the first releases gave it.
std::optional<Ending> ending_from_object(std::string_view text) {
    const auto parsed = text.starts_with('{') ? json::parse(text).value_or(json::Value()) : json::Value();
    if (!parsed["output"].is_string()) {
        return std::nullopt;
    }
    std::string output(parsed["output"].string());
    if (const json::Value& code = (parsed.has("metadata") ? parsed["metadata"] : parsed)["exit_code"];
        code.is_number()) {
        return ending_from_exit_code(code.integer(), std::move(output));
    }
    if (parsed["session_id"].is_number()) {
        return Ending{.ran = true, .handle = std::string(parsed["session_id"].spelling()), .output = std::move(output)};
    }
    return std::nullopt;
}

}  // namespace

Ending ending_from_text(std::string_view text) {
    // A cell passes an error on in words of its own.
    std::string_view error = text;
    for (const std::string_view start : {"Script error:\n", "Error: "}) {
        error.remove_prefix(error.starts_with(start) ? start.size() : 0);
    }
    for (const Wording& wording : kWordings) {
        if (error.starts_with(wording.start) && contains(error, wording.later)) {
            return {.outcome = wording.outcome, .ran = wording.ran, .output = std::string(text)};
        }
    }
    if (auto ending = ending_from_heading(text)) {
        return *std::move(ending);
    }
    return ending_from_object(text).value_or(Ending{.output = std::string(text), .is_plain = true});
}

Ending ending_from_exit_code(std::int64_t code, std::string output) {
    Ending ending{.ran = true, .exit_code = code, .output = std::move(output)};
    if (code != 0) {
        // Codex gives -1 to a process that it killed.
        ending.outcome = code == -1 ? Outcome::Cancelled : Outcome::Failed;
    }
    return ending;
}

Outcome outcome_of_hook(std::string_view tool, const json::Value& output) {
    if (tool == kShellTool) {
        return Outcome::Unknown;
    }
    if (tool == kPatchTool) {
        return ending_from_text(output.string()).outcome;
    }
    return output["isError"].is_true() ? Outcome::Failed : Outcome::Ok;
}

}  // namespace aftertrace::clients::codex

#include "clients/gemini_cli/outcomes.h"

#include <algorithm>

#include "base/text.h"
#include "call/plain_text.h"
#include "clients/decoding.h"
#include "clients/gemini_cli/client.h"

namespace aftertrace::clients::gemini_cli {
namespace {

using record::Outcome;

struct Wording {
    std::string_view start;
    std::string_view later;
    Outcome outcome;
};

/// The errors of calls that never ran.
constexpr Wording kRefusals[] = {
    {"Tool execution blocked", "", Outcome::Denied},
    {"Tool execution", "denied by policy", Outcome::Denied},
    {"Tool execution for", "requires user confirmation", Outcome::Denied},
    {"Agent execution stopped by hook", "", Outcome::Denied},
    {"[Operation Cancelled]", "User denied execution", Outcome::Denied},
    {"[Operation Cancelled]", "User did not allow", Outcome::Denied},
    {"Tool \"", "not found", Outcome::Failed},
    {"params", "must", Outcome::Failed},
    {"Path not in workspace", "", Outcome::Failed},
    {"Access denied", "", Outcome::Failed},
    {"File path", "ignored by configured ignore patterns", Outcome::Failed},
};

/// Gemini CLI calls a command a success whatever its status, and gives that in the last lines of the output.
Outcome outcome_of_command(std::string_view text, std::string_view shown) {
    if (text.starts_with("Command was cancelled") || text.starts_with("Command was automatically cancelled")) {
        return Outcome::Cancelled;
    }
    for (std::size_t end = text.rfind('\n'); end != kNowhere; end = text.rfind('\n')) {
        const std::string_view line = text.substr(end + 1);
        text = text.substr(0, end);
        if (line.starts_with("Exit Code: ") || line.starts_with("Signal: ")) {
            // What the screen shows is the command's own output alone.
            const bool was_printed = trim(shown).ends_with(line);
            if (!was_printed && !line.ends_with(": 0") && !line.ends_with("(none)")) {
                return Outcome::Failed;
            }
        } else if (!line.starts_with("Process Group PGID: ") && !line.starts_with("Background PIDs: ")) {
            break;
        }
    }
    return Outcome::Ok;
}

}  // namespace

std::string content_text(const json::Value& content) {
    constexpr std::string_view kClosingTag = "\n</untrusted_context>";
    std::string text = text_of_content(content);
    if (text.starts_with("<untrusted_context") && text.ends_with(kClosingTag)) {
        text.resize(text.size() - kClosingTag.size());
        text.erase(0, text.find('\n') + 1);
    }
    return text;
}

void settle_result(record::Draft& result, const json::Value& input, bool cancelled) {
    const json::Value& output = result.body["output"];
    const std::string_view error = output["error"]["message"].string();
    const auto* refusal = std::ranges::find_if(kRefusals, [error](const Wording& each) {
        return error.starts_with(each.start) && contains(error, each.later);
    });
    const bool refused = refusal != std::end(kRefusals) && !is_witnessed(result.head.source);
    Outcome outcome = Outcome::Ok;
    if (refused) {
        outcome = refusal->outcome;
    } else if (cancelled) {
        outcome = Outcome::Cancelled;
    } else if (!output["error"].is_null()) {
        outcome = Outcome::Failed;
    } else if (result.head.tool == kPlanTool && content_text(output["llmContent"]).starts_with("Plan rejected")) {
        result.head.outcome = Outcome::Denied;
        return;
    } else if (result.head.tool == kShellTool && input["is_background"].is_true()) {
        outcome = Outcome::Unknown;
    } else if (result.head.tool == kShellTool) {
        outcome = outcome_of_command(content_text(output["llmContent"]), output["returnDisplay"].string());
    }
    result.head.outcome = outcome;
    if (output.has("llmContent") && !output["returnDisplay"].has("fileDiff")) {
        result.body.find("output")->take("returnDisplay");
    }
    // A chat does not say whether a call that was cancelled had started.
    if (outcome != Outcome::Ok && (refused || !cancelled)) {
        result.body.set("ran", !refused);
    }
}

}  // namespace aftertrace::clients::gemini_cli

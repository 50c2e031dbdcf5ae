#include "base/path.h"
#include "base/text.h"
#include "call/plain_text.h"
#include "clients/decoding.h"
#include "clients/gemini_cli/client.h"
#include "clients/gemini_cli/outcomes.h"

namespace aftertrace::clients::gemini_cli {

std::string GeminiCli::input_text(std::string_view tool, const json::Value& input) const {
    return tool == kShellTool && input["command"].is_string() ? command_input_text(input) : call::plain_text(input);
}

std::string GeminiCli::output_text(std::string_view tool, const json::Value& output) const {
    constexpr std::string_view kOutputLabel = "Output: ";
    std::string text = content_text(output["llmContent"]);
    if (text.empty()) {
        return output.has("error") ? call::plain_text(output["error"]["message"])
                                   : call::plain_text(output.is_object() ? output["llmContent"] : output);
    }
    if (tool == kShellTool && text.starts_with(kOutputLabel)) {
        text = text.substr(0, text.rfind("\nProcess Group PGID: ")).substr(kOutputLabel.size());
    }
    return text;
}

std::vector<call::FileDiff> GeminiCli::diffs(std::string_view tool, const json::Value& input, const json::Value& output,
                                             std::string_view cwd) const {
    if (!is_one_of(tool, {"replace", "write_file"})) {
        return {};
    }
    const json::Value& edit = output["returnDisplay"];
    const std::string old_text(input["old_string"].string());
    const std::string new_text(input[tool == "replace" ? "new_string" : "content"].string());
    call::FileDiff diff{.path = resolve_path(cwd, input["file_path"].string()),
                        .hunks = parse_hunks(edit["fileDiff"].string()),
                        .reported = true};
    if (diff.hunks.empty()) {
        diff.hunks = call::diff_texts(old_text, new_text);
        diff.reported = false;
    }
    if (edit["originalContent"].is_string() && !edit["isNewFile"].is_true()) {
        diff.before = edit["originalContent"].string();
    }
    if (edit["newContent"].is_string()) {
        diff.after = edit["newContent"].string();
    } else if (old_text.empty()) {
        diff.after = new_text;
    }
    if (!old_text.empty()) {
        diff.replacements.push_back({old_text, new_text, input["allow_multiple"].is_true()});
    }
    // Its patches leave out changes to white space.
    diff.is_loose = true;
    return diff.hunks.empty() ? std::vector<call::FileDiff>() : std::vector{std::move(diff)};
}

}  // namespace aftertrace::clients::gemini_cli

#include "claude/summary.h"

#include "base/path.h"
#include "base/unicode.h"
#include "json/write.h"

namespace aftertrace::claude {

std::string summary_of_call(std::string_view tool, const json::Value& input, std::string_view project) {
    // An MCP server can give these names any meaning.
    if (!tool.starts_with("mcp__")) {
        for (const std::string_view key : {"file_path", "notebook_path"}) {
            if (const std::string_view path = input[key].string(); !path.empty()) {
                return one_line(relative_to(path, project), kSummaryColumns);
            }
        }
        for (const std::string_view key : {"command", "pattern", "url", "query", "description", "skill", "prompt"}) {
            if (const std::string_view text = input[key].string(); !text.empty()) {
                return one_line(text, kSummaryColumns);
            }
        }
    }
    if (input.is_null() || input.is_string()) {
        return one_line(input.string(), kSummaryColumns);
    }
    return one_line(json::write(input), kSummaryColumns);
}

}  // namespace aftertrace::claude

#include "call/request.h"

#include "base/fit.h"
#include "base/path.h"
#include "base/unicode.h"

namespace aftertrace::call {

std::string summary_of(const Request& request, std::string_view project) {
    if (request.script) {
        return fit_command(request.subject, kSummaryColumns);
    }
    return one_line(request.subject_is_path ? relative_to(request.subject, project) : request.subject, kSummaryColumns);
}

std::string short_tool_name(const Request& request) {
    return request.mcp && !request.mcp->server.empty() ? request.mcp->server + ":" + request.mcp->tool : request.tool;
}

}  // namespace aftertrace::call

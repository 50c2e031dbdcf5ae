#include "clients/gemini_cli/prompts.h"

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::clients::gemini_cli {

std::vector<record::Draft> split_pasted_files(record::Draft prompt) {
    constexpr std::string_view kFileHeading = "\nContent from @";
    const std::string whole(prompt.body["text"].string());
    const std::size_t end = whole.find("\n--- Content from referenced files ---");
    std::vector<record::Draft> drafts;
    std::size_t start = whole.find(kFileHeading, end);
    if (start != kNowhere) {
        prompt.body.set("text", trim(std::string_view(whole).substr(0, end)));
    }
    while (start != kNowhere) {
        start += kFileHeading.size();
        const std::size_t next = whole.find(kFileHeading, start);
        const std::string_view file = std::string_view(whole).substr(start, next - start);
        const std::string_view name = file.substr(0, file.find(":\n"));
        const std::string path = resolve_path(prompt.body["cwd"].string(), name);
        record::Draft& context = drafts.emplace_back(record::Draft{.head = prompt.head, .files = {path}});
        context.head.kind = record::Kind::Context;
        context.body = json::Object{
            {"via", "mention"}, {"path", path}, {"text", file.substr(std::min(name.size() + 2, file.size()))}};
        if (prompt.body.has("line")) {
            context.body.set("line", prompt.body["line"]);
        }
        start = next;
    }
    drafts.insert(drafts.begin(), std::move(prompt));
    return drafts;
}

}  // namespace aftertrace::clients::gemini_cli

#include "rules/exceptions.h"

#include <algorithm>

#include "base/text.h"
#include "base/word_list.h"
#include "json/write.h"
#include "rules/catalog.h"

namespace aftertrace::rules {
namespace {

/// A JSON string is a TOML string too.
std::string toml_list(std::vector<std::string> texts) {
    for (std::string& text : texts) {
        text = json::write(text);
    }
    return "[" + join(texts, ", ") + "]";
}

}  // namespace

std::string exception_lines(const Finding& finding) {
    const std::vector<std::string>& targets = finding.targets;
    const auto is_path = [](const std::string& target) { return target.starts_with('/') && !contains(target, "$"); };
    const bool has_paths = !targets.empty() && std::ranges::all_of(targets, is_path);
    if (has_paths && has_word("delete-outside-project recursive-delete write-outside-project", finding.rule)) {
        return fmt::format("[paths]\ndisposable = {}\n", toml_list(targets));
    }
    if (has_paths && has_word("sensitive-path sensitive-file-sent sensitive-file-staged env-file", finding.rule)) {
        return fmt::format("[paths]\nnot_sensitive = {}\n", toml_list(targets));
    }
    const bool has_hosts = !targets.empty() && std::ranges::count(targets, effects::kUnknownHost) == 0;
    if (has_hosts && finding.rule == "secret-variable-sent") {
        return fmt::format("[rules.secret-variable-sent]\nallowed_hosts = {}\n", toml_list(targets));
    }
    if (find_rule(finding.rule) == nullptr) {
        return fmt::format("[custom.{}]\nenabled = false\n", json::write(finding.rule));
    }
    return fmt::format("[rules.{}]\nenabled = false\n", finding.rule);
}

}  // namespace aftertrace::rules

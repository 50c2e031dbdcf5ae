#include "history/settings.h"

#include <algorithm>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"

namespace aftertrace::history {
namespace {

Status read_megabytes(const config::Node& node, std::uint64_t& bytes) {
    constexpr double kMaxMegabytes = 1e9;
    ASSIGN_OR_RETURN(const double megabytes, node.amount());
    if (megabytes == 0) {
        return node.error("must be more than 0; `enabled = false` turns history off");
    }
    bytes = static_cast<std::uint64_t>(std::min(megabytes, kMaxMegabytes) * static_cast<double>(kMegabyte));
    return {};
}

Status read_patterns(const config::Node& node, std::string_view home, std::vector<std::string>& patterns) {
    ASSIGN_OR_RETURN(patterns, node.texts());
    for (std::string& pattern : patterns) {
        pattern = expand_home(pattern.starts_with("./") ? pattern.substr(2) : pattern, home);
        pattern.erase(pattern.find_last_not_of('/') + 1);
    }
    return {};
}

Status read_setting(const config::Node& node, std::string_view home, Settings& settings) {
    if (node.key == "enabled") {
        const Result<bool> enabled = node.flag();
        settings.enabled = settings.enabled && enabled.value_or(false);
        RETURN_IF_ERROR(enabled);
    } else if (node.key == "max_file_mb") {
        return read_megabytes(node, settings.max_file_bytes);
    } else if (node.key == "max_store_mb") {
        return read_megabytes(node, settings.max_store_bytes);
    } else if (node.key == "include") {
        return read_patterns(node, home, settings.include);
    } else if (node.key == "exclude") {
        Status read = read_patterns(node, home, settings.exclude);
        settings.enabled = settings.enabled && read.has_value();
        return read;
    }
    return {};
}

bool matches_exactly(std::string_view pattern, std::string_view path, std::string_view root) {
    if (!contains(pattern, "/")) {
        return glob_matches(pattern, file_name_of(path));
    }
    return glob_matches(pattern, pattern.starts_with('/') ? path : relative_to(path, root));
}

}  // namespace

Settings Settings::from(const config::Node& root, std::string_view home) {
    Settings settings;
    if (const config::Node* section = root.find("history")) {
        settings.valid = section->allow_keys({"enabled", "max_file_mb", "max_store_mb", "include", "exclude"});
        for (const config::Node& node : section->children) {
            if (const Status read = read_setting(node, home, settings); settings.valid) {
                settings.valid = read;
            }
        }
    }
    return settings;
}

bool matches_any(const std::vector<std::string>& patterns, std::string_view path, std::string_view root) {
    for (const std::string& pattern : patterns) {
        const std::string_view top = pattern.starts_with('/') ? "" : root;
        for (std::string_view part = path; part.size() > 1 && part != top; part = parent_of(part)) {
            if (matches_exactly(pattern, part, root)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace aftertrace::history

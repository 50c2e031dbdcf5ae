#include "base/path.h"

#include <algorithm>

#include "base/text.h"

namespace aftertrace {
namespace {

void append_components(std::string& resolved, std::string_view path) {
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find('/'));
        path.remove_prefix(std::min(part.size() + 1, path.size()));
        if (part.empty() || part == "." || (part == ".." && resolved == "/")) {
            continue;
        }
        if (part == ".." && !resolved.empty() && file_name_of(resolved) != "..") {
            const std::size_t slash = resolved.rfind('/');
            resolved.resize(slash == kNowhere ? 0 : std::max<std::size_t>(slash, 1));
            continue;
        }
        if (!resolved.empty() && resolved.back() != '/') {
            resolved += '/';
        }
        resolved += part;
    }
}

}  // namespace

std::string resolve_path(std::string_view base, std::string_view path) {
    const bool absolute = path.starts_with('/');
    std::string resolved = absolute || base.starts_with('/') ? "/" : "";
    if (!absolute) {
        append_components(resolved, base);
    }
    append_components(resolved, path);
    return resolved.empty() ? "." : resolved;
}

std::string expand_home(std::string_view path, std::string_view home) {
    if (!home.empty() && (path == "~" || path.starts_with("~/"))) {
        return std::string(home).append(path.substr(1));
    }
    return std::string(path);
}

std::string_view parent_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return slash == kNowhere ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::string_view file_name_of(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view extension_of(std::string_view path) {
    const std::string_view name = file_name_of(path);
    const std::size_t dot = name.rfind('.');
    return dot == kNowhere || dot == 0 ? "" : name.substr(dot + 1);
}

bool is_within(std::string_view path, std::string_view folder) {
    return !folder.empty() && path.starts_with(folder) &&
           (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string_view relative_to(std::string_view path, std::string_view folder) {
    if (folder == "/" || !is_within(path, folder)) {
        return path;
    }
    return path.size() == folder.size() ? "." : path.substr(folder.size() + (folder.ends_with('/') ? 0 : 1));
}

}  // namespace aftertrace

#include "clients/settings_file.h"

#include <unistd.h>

#include <cerrno>

#include "base/directory.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "clients/json_comments.h"
#include "json/parse.h"

namespace aftertrace::clients {
namespace {

std::string_view indent_of(std::string_view text) {
    for (const std::string_view line : split(text, '\n')) {
        const std::size_t width = line.find_first_not_of(" \t");
        if (width != 0 && width != std::string_view::npos && line[width] == '"') {
            return line.substr(0, width);
        }
    }
    return "  ";
}

std::string in_style_of(std::string_view before, const json::Value& root) {
    std::string text = write_with_comments_of(without_byte_order_mark(before), root, indent_of(before));
    if (!contains(trim(before), "\n") || before.ends_with('\n')) {
        text += '\n';
    }
    if (contains(before, "\r\n")) {
        text = replace_all(text, "\n", "\r\n");
    }
    return before.starts_with(kByteOrderMark) ? std::string(kByteOrderMark) + text : text;
}

/// Never overwrites an earlier backup, which may be the only copy of the user's original.
Result<std::string> back_up(const Directory& folder, std::string_view name, std::string_view text) {
    const std::string stem = fmt::format("{}.aftertrace-{}", name, format_local(now(), "%Y%m%d-%H%M%S"));
    for (int attempt = 1;; ++attempt) {
        const std::string backup = attempt == 1 ? stem + ".bak" : fmt::format("{}.{}.bak", stem, attempt);
        ASSIGN_OR_RETURN(const bool created, folder.create(backup, text));
        if (created) {
            return folder.path_of(backup);
        }
    }
}

}  // namespace

Result<SettingsFile> SettingsFile::read(const std::string& path, Comments comments) {
    SettingsFile file;
    file.path_ = path;
    ASSIGN_OR_RETURN(file.text_, read_if_present(path));
    const std::string_view whole = without_byte_order_mark(file.text_);
    const std::string text = comments == Comments::Kept ? without_comments(whole) : std::string(whole);
    if (trim(text).empty()) {
        return file;
    }
    if (!is_valid_utf8(whole) || text.find('\0') != std::string_view::npos) {
        return fail("{} is not valid JSON: it is not saved as UTF-8", path);
    }
    auto root = json::parse(text);
    if (!root) {
        const std::string& cause = root.error().message;
        const char* hint =
            comments == Comments::Kept ? " (a stray or missing comma?)" : " (a comment, or a stray or missing comma?)";
        return fail("{} is not valid JSON: {}{}", path, cause, contains(cause, "syntax") ? hint : "");
    }
    if (!root->is_object()) {
        return fail("{} must hold a JSON object", path);
    }
    file.root_ = *std::move(root);
    return file;
}

Result<std::string> SettingsFile::replace_with(const json::Value& root) const {
    ASSIGN_OR_RETURN(const auto folder, Directory::open(std::string(parent_of(path_)), IfMissing::Create));
    ASSIGN_OR_RETURN(const auto lock, FileLock::acquire(folder.descriptor(), 10 * kSecond));
    // A rename would replace a read-only file, against its owner's wish.
    if (access(path_.c_str(), W_OK) != 0 && errno != ENOENT) {
        return fail_errno("write", path_);
    }
    const std::string text = in_style_of(text_, root);
    ASSIGN_OR_RETURN(const std::string current, read_if_present(path_));
    if (current == text) {
        return std::string();
    }
    if (current != text_) {
        return fail("{} was changed by another program just now; run the command again", path_);
    }
    std::string backup;
    if (!text_.empty()) {
        ASSIGN_OR_RETURN(backup, back_up(folder, file_name_of(path_), text_));
    }
    RETURN_IF_ERROR(replace_file(path_, text));
    return backup;
}

}  // namespace aftertrace::clients

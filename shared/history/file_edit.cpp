#include "history/file_edit.h"

#include <algorithm>

#include "base/text.h"
#include "call/replace.h"
#include "redact/limits.h"

namespace aftertrace::history {
namespace {

using call::applied;
using call::Replacement;
using call::reverted;
using LineKind = call::DiffLine::Kind;

/// Not cut, and with no invalid byte replaced.
bool is_as_it_was(std::string_view text) {
    return !contains(text, redact::kCutNoteStart) && !contains(text, "\xEF\xBF\xBD");
}

std::string side_of(const call::Hunk& hunk, LineKind left_out) {
    std::string text;
    for (const call::DiffLine& line : hunk.lines) {
        if (line.kind != left_out) {
            text.append(line.text).append(line.lacks_newline ? "" : "\n");
        }
    }
    return text;
}

std::optional<std::string> whole_text(std::optional<std::string> text) {
    return text && is_as_it_was(*text) ? std::move(text) : std::nullopt;
}

std::vector<Replacement> replacements_in(const std::vector<call::Hunk>& hunks) {
    std::vector<Replacement> replacements;
    for (const call::Hunk& hunk : hunks) {
        Replacement one{side_of(hunk, LineKind::Added), side_of(hunk, LineKind::Removed)};
        if (!is_as_it_was(one.before) || !is_as_it_was(one.after)) {
            return {};
        }
        replacements.push_back(std::move(one));
    }
    return replacements;
}

/// Clients report text with plain newlines, whatever the file has.
void use_crlf(FileEdit& edit) {
    const auto convert = [](std::string& text) {
        text = contains(text, "\r") ? text : replace_all(text, "\n", "\r\n");
    };
    if (edit.replacements.empty()) {
        return;
    }
    for (Replacement& one : edit.replacements) {
        convert(one.before);
        convert(one.after);
    }
    for (Side* side : {&edit.before, &edit.after}) {
        if (side->text) {
            convert(*side->text);
        }
    }
}

void complete_forwards(FileEdit& edit, const std::optional<std::string>& earlier) {
    if (edit.before.is_reported() && !edit.before.text &&
        (!edit.after.version.exists() || applied(earlier, edit.replacements))) {
        edit.before.text = earlier;
    }
    if (edit.after.is_reported() && !edit.after.text) {
        edit.after.text = applied(edit.before.text, edit.replacements);
    }
}

}  // namespace

Side Side::reported(std::optional<std::string> text) {
    return {{.mode = S_IFREG, .kept = Keeping::NotRead}, std::move(text)};
}

FileEdit edit_from(const Change& change, std::uint32_t author) {
    return {author, change.time, {change.before}, {change.after}, change.doubt, change.moved_from, true};
}

FileEdit edit_from(call::FileDiff diff, call::Action action, std::uint32_t author, Millis time) {
    FileEdit edit{.author = author,
                  .time = time,
                  .before = Side::reported(whole_text(std::move(diff.before))),
                  .after = Side::reported(whole_text(std::move(diff.after))),
                  .replacements = std::move(diff.replacements),
                  .hunks = std::move(diff.hunks)};
    const auto is_whole = [](const Replacement& one) { return is_as_it_was(one.before) && is_as_it_was(one.after); };
    if (!std::ranges::all_of(edit.replacements, is_whole)) {
        edit.replacements.clear();
    } else if (edit.replacements.empty() && !diff.is_loose) {
        edit.replacements = replacements_in(edit.hunks);
    }
    if (action == call::Action::Created) {
        edit.after.text = edit.after.text ? edit.after.text : applied("", edit.replacements);
        edit.before = {};
    } else if (action == call::Action::Deleted) {
        edit.before.text = edit.before.text ? edit.before.text : reverted("", edit.replacements);
        edit.after = {};
    }
    return edit;
}

void complete_texts(std::vector<FileEdit>& edits, const std::optional<std::string>& present) {
    const std::size_t newline = present ? present->find('\n') : kNowhere;
    std::optional<std::string> text;
    for (FileEdit& edit : edits) {
        if (newline != kNowhere && newline != 0 && (*present)[newline - 1] == '\r') {
            use_crlf(edit);
        }
        complete_forwards(edit, text);
        text = edit.after.text;
    }
    text = present;
    for (std::size_t index = edits.size(); index-- > 0;) {
        FileEdit& edit = edits[index];
        if (edit.before.is_reported() && !edit.before.text && edit.after.is_reported()) {
            const std::optional<std::string>& later = edit.after.text ? edit.after.text : text;
            edit.before.text = reverted(later, edit.replacements);
            // The hunks' context may tell where a text lies that is not unique.
            if (auto text_before = edit.before.text ? std::nullopt : reverted(later, replacements_in(edit.hunks));
                text_before && applied(text_before, edit.replacements) == later) {
                edit.before.text = std::move(text_before);
            }
            edit.after.text = edit.before.text ? later : edit.after.text;
        }
        text = edit.before.text;
    }
}

}  // namespace aftertrace::history

#include "report/text/patch.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/text/call_text.h"

namespace aftertrace::report {
namespace {

/// As git quotes a name.
std::string patch_name(std::string_view prefix, std::string_view path) {
    const auto is_odd = [](char letter) {
        return static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f || letter == '"' || letter == '\\';
    };
    if (std::ranges::none_of(path, is_odd) && terminal_safe(path) == path) {
        return std::string(prefix).append(path);
    }
    std::string quoted = "\"" + std::string(prefix);
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        quoted += is_odd(letter) || byte >= 0x80 ? fmt::format("\\{:03o}", byte) : std::string(1, letter);
    }
    return quoted + '"';
}

std::string_view git_mode(std::uint32_t mode) {
    if (S_ISLNK(mode)) {
        return "120000";
    }
    return (mode & S_IXUSR) != 0 ? "100755" : "100644";
}

std::string side_line(std::string_view signs, std::string_view prefix, std::string_view path, std::uint32_t mode) {
    // A tab tells where a name with spaces ends.
    const bool has_space = mode != 0 && contains(path, " ");
    return fmt::format("{} {}{}\n", signs, mode == 0 ? "/dev/null" : patch_name(prefix, path), has_space ? "\t" : "");
}

/// Empty when there is nothing that git could see.
std::string patch_head(std::string_view root, const queries::ChangedFile& file) {
    const std::string_view to = relative_to(file.path, root);
    const std::string_view from = file.renamed_from.empty() ? to : relative_to(file.renamed_from, root);
    std::string facts;
    if (file.old_mode == 0) {
        facts = fmt::format("new file mode {}\n", git_mode(file.new_mode));
    } else if (file.new_mode == 0) {
        facts = fmt::format("deleted file mode {}\n", git_mode(file.old_mode));
    } else if (git_mode(file.old_mode) != git_mode(file.new_mode)) {
        facts = fmt::format("old mode {}\nnew mode {}\n", git_mode(file.old_mode), git_mode(file.new_mode));
    }
    const std::string_view target = file.new_mode == 0 ? from : to;
    if (from != target) {
        facts += fmt::format("rename from {}\nrename to {}\n", patch_name("", from), patch_name("", to));
    }
    const std::string_view old_prefix = from.starts_with('/') ? "a" : "a/";
    const std::string_view new_prefix = target.starts_with('/') ? "b" : "b/";
    if (!file.hunks.empty()) {
        facts +=
            side_line("---", old_prefix, from, file.old_mode) + side_line("+++", new_prefix, target, file.new_mode);
    }
    return facts.empty() ? ""
                         : fmt::format("diff --git {} {}\n{}", patch_name(old_prefix, from),
                                       patch_name(new_prefix, target), facts);
}

std::string patch_body(const queries::ChangedFile& file) {
    constexpr std::string_view kPatchSigns = " +-";
    std::string text;
    for (const call::Hunk& hunk : file.hunks) {
        text += hunk_heading(hunk) + "\n";
        for (const call::DiffLine& line : hunk.lines) {
            text.append(1, kPatchSigns[static_cast<std::size_t>(line.kind)]).append(line.text).append("\n");
            text += line.lacks_newline ? "\\ No newline at end of file\n" : "";
        }
    }
    return text;
}

/// Empty if it can be.
std::string why_not_applied(std::string_view root, const queries::ChangedFile& file) {
    if (!file.is_patch) {
        return file.note;
    }
    if (!is_within(file.path, root) || !(file.renamed_from.empty() || is_within(file.renamed_from, root))) {
        return "it lies outside the project";
    }
    if (file.old_mode != 0 && file.new_mode != 0 && (file.old_mode & S_IFMT) != (file.new_mode & S_IFMT)) {
        return S_ISLNK(file.new_mode) ? "it became a symlink" : "it was a symlink";
    }
    return patch_head(root, file).empty()
               ? fmt::format("its permissions went from {:o} to {:o}", file.old_mode & 07777U, file.new_mode & 07777U)
               : "";
}

std::string patch_remark(std::string_view root, const queries::ChangedFile& file, std::string_view why) {
    return fmt::format("# {} {}: {}", name_of(file.action), patch_name("", relative_to(file.path, root)), why);
}

}  // namespace

std::string patch_text(std::string_view root, const queries::ChangedFile& file) {
    const std::string why = why_not_applied(root, file);
    if (why.empty()) {
        return (file.note.empty() ? "" : patch_remark(root, file, file.note) + "\n") + patch_head(root, file) +
               patch_body(file);
    }
    const std::string body = hunks_text(file.hunks);
    return patch_remark(root, file, why) + (body.empty() ? "" : "\n# " + replace_all(body, "\n", "\n# ")) + "\n";
}

std::string patch_for_terminal(std::string_view root, const queries::ChangedFile& file, const Terminal& terminal) {
    std::string why = why_not_applied(root, file);
    const std::string head = why.empty() ? patch_head(root, file) : "";
    why = why.empty() ? file.note : why;
    std::string text = why.empty() ? "" : terminal.paint(patch_remark(root, file, why), Tone::Warning) + "\n";
    for (const std::string_view line : call::split_lines(head)) {
        text += terminal.paint(trim(line), Tone::Strong) + "\n";
    }
    return file.hunks.empty() ? text : text + hunks_text(file.hunks, terminal) + "\n";
}

}  // namespace aftertrace::report

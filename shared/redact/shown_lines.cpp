#include "redact/shown_lines.h"

#include "base/path.h"
#include "redact/alphabet.h"
#include "redact/file_kind.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kMaxShownPathLength = 512;
constexpr Alphabet kShownPathLetters = kDottedName.with("/@+~");

/// The file that a diff's or `head`'s heading names; nothing if the line is no heading.
std::optional<std::string_view> file_in_heading(std::string_view line) {
    if (line.starts_with("diff --git ")) {
        const std::size_t second = line.rfind(" b/");
        return second == kNowhere ? "" : line.substr(second + 3);
    }
    if (line.starts_with("==> ") && line.ends_with(" <==")) {
        return slice(line, 4, line.size() - 4);
    }
    return line.starts_with("commit ") ? std::optional<std::string_view>("") : std::nullopt;
}

/// The path of "path:12:text" or "path:text", as grep prints them.
std::string_view file_before_colon(std::string_view line) {
    const std::size_t end = kShownPathLetters.skip(line, 0, kMaxShownPathLength);
    if (letter_at(line, end) != ':' || letter_at(line, end + 1) == '/') {
        return {};
    }
    const std::string_view path = line.substr(0, end);
    const std::string_view name = file_name_of(path);
    const std::size_t number_end = kDigits.skip(line, end + 1);
    const bool has_number = number_end > end + 1 && letter_at(line, number_end) == ':';
    const bool has_extension = contains(name, ".") && !is_digit(name.back());
    // Without a line number, "db.password: …" and "secret/db: …" are settings.
    const bool is_path = has_number ? has_extension || contains(path, "/")
                                    : (has_extension && contains(path, "/")) || name.starts_with(".env") ||
                                          (path.starts_with('/') && kind_of_file(path) == FileKind::Credential);
    return is_path && !looks_random(name) ? path : std::string_view();
}

/// Skips a line number and what follows it, or a diff's sign.
std::size_t skip_line_number(std::string_view line, std::size_t at) {
    constexpr std::string_view kNumberArrow = "\xe2\x86\x92";
    const std::size_t number = kBlanks.skip(line, at);
    const std::size_t end = kDigits.skip(line, number, 7);
    const std::string_view rest = slice(line, end);
    if (end > number && rest.starts_with(kNumberArrow)) {
        return end + kNumberArrow.size();
    }
    return end > number && starts_with_listed(rest, ":|\t") ? end + 1 : at;
}

}  // namespace

std::optional<ShownLine> ShownLines::next() {
    if (at_ >= text_.size()) {
        return std::nullopt;
    }
    const std::size_t begin = at_;
    const std::string_view line = slice(text_, begin, kLineEnds.find(text_, begin));
    at_ = begin + line.size() + 1;
    if (const auto file = file_in_heading(line)) {
        heading_ = *file;
        return ShownLine{{begin, begin}, heading_};
    }
    if (!heading_.empty()) {
        if (starts_with_listed(line, "index |@@ |+++ |--- ")) {
            return ShownLine{{begin, begin}, heading_};
        }
        return ShownLine{{begin + (starts_with_listed(line, "+|-") ? 1 : 0), begin + line.size()}, heading_};
    }
    const std::string_view file = file_before_colon(line);
    return ShownLine{{begin + skip_line_number(line, file.empty() ? 0 : file.size() + 1), begin + line.size()}, file};
}

}  // namespace aftertrace::redact

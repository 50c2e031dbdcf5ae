#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::redact {

/// Where the texts of a record's body came from. Any of it may be empty.
struct Provenance {
    std::string script;              ///< a shell's text. What it printed is in `output`.
    std::string tool;                ///< an MCP server's name, a space, and its tool's
    std::vector<std::string> files;  ///< those that a tool shows in `output`
    std::string edited;              ///< the lines of its file that an edit touches, before and after
    bool input_shows_files = false;  ///< as when it writes or edits them
    bool everything_shows_files = false;
    bool is_prompt = false;
    /// Whether has_random_word() holds for some text of the body. If not, most of the work is saved.
    bool has_random_word = true;
    /// Redactor::learn() found nothing in it, so only a remembered secret can be there.
    bool is_scanned = false;
    /// Whether the rules call a path sensitive.
    std::function<bool(std::string_view)> is_sensitive;
};

}  // namespace aftertrace::redact

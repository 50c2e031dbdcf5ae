#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::redact {

/// A text as a reader would take it: without colour codes and invisible characters, and with escapes decoded to any
/// depth. Scanners read the view; what they find is replaced in the original, which must outlive it.
class View {
public:
    explicit View(std::string_view original);

    std::string_view text() const { return edits_.empty() ? original_ : plain_; }

    /// Where the view's character at `position` starts and ends in the original.
    std::size_t begin_of(std::size_t position) const;
    std::size_t end_of(std::size_t position) const;

    /// 1 for a plain character, 2 for \" and 4 for \\\": how deeply it was escaped.
    std::size_t width_of(std::size_t position) const { return end_of(position) - begin_of(position); }

    /// Whether something was left out just before this position.
    bool follows_gap(std::size_t position) const { return position > 0 && end_of(position - 1) < begin_of(position); }

private:
    struct Edit {
        std::size_t position;
        std::size_t length;  ///< in the view: 0 or 1
        std::size_t original_begin;
        std::size_t original_end;
    };

    const Edit* last_edit_up_to(std::size_t position) const;

    std::string_view original_;
    std::string plain_;
    std::vector<Edit> edits_;
};

}  // namespace aftertrace::redact

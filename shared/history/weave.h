#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::history {

/// Follows each line of a file through its versions. Blame reads who added a line; a net change leaves out what
/// nobody in particular did.
class Weave {
public:
    using Author = std::uint32_t;
    static constexpr Author kNobody = UINT32_MAX;

    struct Line {
        std::string text;  ///< with its newline
        Author author = kNobody;
    };

    /// The file became `text`. Markers count as equal if their fingerprints are.
    void advance(std::string_view text, Author author);

    /// Each with who added it.
    std::vector<Line> now() const;
    /// As it would be had only nobody's changes been made. Each with who removed it.
    std::vector<Line> without_authors() const;

private:
    struct Strand {
        std::string text;
        Author added_by = kNobody;
        Author removed_by = kNobody;
    };

    std::vector<Strand> strands_;
};

}  // namespace aftertrace::history

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "call/diff.h"
#include "live/view_state.h"
#include "models/look.h"

namespace aftertrace::viewer {

/// What a click on a span does. There is no kind of link that leaves the program.
struct Link {
    Focus target;
    std::string copy;  ///< with no target: the text for the clipboard

    bool operator==(const Link&) const = default;
};

struct Span {
    QString text;
    Tone tone = Tone::Normal;
    bool mono = false;
    bool strong = false;
    int link = -1;  ///< into Page::links()
    bool italic = false;
    bool struck = false;

    bool operator==(const Span&) const = default;
};

struct Block {
    enum class Style : std::uint8_t { Title, Heading, Entry, Text, Paragraph, Item, Cell, Field, Code, Added, Removed };
    Style style = Style::Text;
    std::vector<Span> spans;  ///< a Field's first is its label, and an Item's its bullet
    int indent = 0;
    int row = 0;  ///< of a Cell in its table
    int column = 0;

    bool operator==(const Block&) const = default;
};

/// A document of plain-text spans, built on a worker. It has no way to hold an image or an address, and long texts
/// are elided on the way in, so laying it out is always quick.
class Page {
public:
    const std::vector<Block>& blocks() const { return blocks_; }
    const std::vector<Link>& links() const { return links_; }

    void add(Block::Style style, std::vector<Span> spans, int indent = 0) {
        blocks_.push_back({style, std::move(spans), indent});
    }
    void title(const QString& text) { add(Block::Style::Title, {{text}}); }
    void heading(const QString& text) { add(Block::Style::Heading, {{text}}); }
    void note(const QString& text, Tone tone = Tone::Muted) { add(Block::Style::Text, {{text, tone}}); }
    /// "And 3 more prompts.", if a list of `total` was cut to `shown`.
    void note_rest(std::size_t total, std::size_t shown, std::string_view noun);
    /// Left out when the value is empty.
    void field(const QString& label, const Span& value);

    /// Recorded text of any size. Its redaction markers become links to their secrets.
    void recorded(Block::Style style, std::string_view text);
    /// Only its first lines.
    void excerpt(std::string_view text, std::size_t max_lines);
    /// Recorded text, read as Markdown. Links and images are shown as their addresses, and HTML as it was typed.
    void markdown(std::string_view text, Tone tone = Tone::Normal);
    void diff(const call::FileDiff& change, std::size_t max_lines);

    Span link(const QString& text, const Focus& target);
    Span copy_link(const QString& text, std::string payload);

    /// One recorded line, made safe, with its redaction markers as links.
    std::vector<Span> marked_up(std::string_view line);

    bool operator==(const Page&) const = default;

private:
    /// Returns how many bytes it left out.
    std::size_t add_lines(Block::Style style, std::string_view text);
    void note_elision(std::size_t bytes, std::string_view whole);

    std::vector<Block> blocks_;
    std::vector<Link> links_;
};

}  // namespace aftertrace::viewer

// Qt parses the Markdown, in a document that is never laid out. Only its text and emphasis are copied into the page,
// so an image, a link or HTML has nothing to become.

#include <QStringList>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextList>
#include <QTextTable>
#include <algorithm>

#include "base/unicode.h"
#include "pages/page.h"

namespace aftertrace::viewer {
namespace {

/// Past these, laying a text out would stall the window.
constexpr std::size_t kMaxMarkdownBytes = 32'000;
constexpr std::size_t kMaxMarkdownLines = 600;
constexpr int kMaxListDepth = 6;
constexpr int kMaxTableColumns = 12;
constexpr QChar kLineBreak = QChar::LineSeparator;

std::string_view head_of_markdown(std::string_view text) {
    const std::string_view head = utf8_head(text, kMaxMarkdownBytes);
    std::size_t lines = 0;
    const auto* end =
        std::ranges::find_if(head, [&](char byte) { return byte == '\n' && ++lines == kMaxMarkdownLines; });
    return {head.begin(), end};
}

/// Markdown joins the lines of a paragraph, but agents write for a terminal, which keeps them apart.
QString with_line_breaks(const QString& text) {
    QStringList lines = text.split('\n');
    for (QString& line : lines) {
        const QString content = line.trimmed();
        const bool is_markup = content.startsWith("```") || content.startsWith("~~~") || content.contains('|') ||
                               std::ranges::none_of(content, [](QChar each) { return each.isLetter(); });
        if (line.endsWith('\r')) {
            line.chop(1);
        }
        if (!is_markup) {
            line += QString(' ') + kLineBreak;
        }
    }
    return lines.join('\n');
}

bool is_code_block(const QTextBlockFormat& format) {
    return format.hasProperty(QTextFormat::BlockCodeLanguage) || format.hasProperty(QTextFormat::BlockCodeFence);
}

/// Qt leaves empty blocks at the end of a fence, and in the first cell of a table after one.
bool ends_in_filler(const std::vector<Block>& blocks, const Block& next) {
    if (blocks.empty() || !blocks.back().spans.empty()) {
        return false;
    }
    const Block& last = blocks.back();
    if (last.style == Block::Style::Code) {
        return next.style != Block::Style::Code;
    }
    return last.style == Block::Style::Cell && next.style == last.style && next.row == last.row &&
           next.column == last.column;
}

QString list_marker(const QTextBlock& block) {
    const QTextBlockFormat::MarkerType box = block.blockFormat().marker();
    if (box != QTextBlockFormat::MarkerType::NoMarker) {
        return box == QTextBlockFormat::MarkerType::Checked ? "☑" : "☐";
    }
    const QTextList* list = block.textList();
    return list->format().style() == QTextListFormat::ListDecimal ? list->itemText(block) : "•";
}

/// What kind of block it is, without its text.
Block shape_of(const QTextBlock& block) {
    const QTextBlockFormat format = block.blockFormat();
    if (const QTextTable* table = QTextCursor(block).currentTable(); table != nullptr) {
        const QTextTableCell cell = table->cellAt(block.position());
        if (table->columns() <= kMaxTableColumns) {
            return {.style = Block::Style::Cell, .row = cell.row(), .column = cell.column()};
        }
    }
    if (is_code_block(format)) {
        return {Block::Style::Code};
    }
    if (format.headingLevel() > 0) {
        return {Block::Style::Heading};
    }
    if (const QTextList* list = block.textList(); list != nullptr) {
        return {
            Block::Style::Item, {{list_marker(block), Tone::Muted}}, std::min(list->format().indent(), kMaxListDepth)};
    }
    if (format.hasProperty(QTextFormat::BlockQuoteLevel)) {
        return {.style = Block::Style::Paragraph, .indent = 1};
    }
    return {.style = Block::Style::Paragraph, .indent = std::min(format.indent(), kMaxListDepth)};
}

QString text_of_fragment(const QTextFragment& fragment) {
    const QTextCharFormat format = fragment.charFormat();
    return format.isImageFormat() ? "[image: " + format.toImageFormat().name() + ']' : fragment.text();
}

void add_fragment(Page& page, std::vector<Span>& spans, const QTextFragment& fragment, Tone tone) {
    const QTextCharFormat format = fragment.charFormat();
    QString text = text_of_fragment(fragment);
    // Without the spaces that were put around each break.
    text.replace(QString(kLineBreak) + ' ', kLineBreak).replace(QString(' ') + kLineBreak, kLineBreak);
    bool first = true;
    for (const QString& line : text.split(kLineBreak)) {
        if (!std::exchange(first, false)) {
            spans.push_back({kLineBreak});
        }
        for (Span& span : page.marked_up(line.toStdString())) {
            span.tone = span.link < 0 ? tone : span.tone;
            span.mono = format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies);
            span.strong = format.fontWeight() > QFont::Normal;
            span.italic = format.fontItalic() || format.fontUnderline();
            span.struck = format.fontStrikeOut();
            if (!span.text.isEmpty()) {
                spans.push_back(std::move(span));
            }
        }
    }
}

/// A link's address follows its last fragment, unless its text says the same.
void add_fragments(Page& page, std::vector<Span>& spans, const QTextBlock& source, Tone tone) {
    QString link_text;
    for (auto part = source.begin(); !part.atEnd();) {
        const QTextFragment fragment = part.fragment();
        const QString address = fragment.charFormat().anchorHref();
        add_fragment(page, spans, fragment, tone);
        link_text += fragment.text();
        if (++part; !part.atEnd() && part.fragment().charFormat().anchorHref() == address) {
            continue;
        }
        if (!address.isEmpty() && !address.endsWith(link_text)) {
            for (Span& span : page.marked_up((" (" + address + ')').toStdString())) {
                span.tone = span.link < 0 ? Tone::Muted : span.tone;
                spans.push_back(std::move(span));
            }
        }
        link_text.clear();
    }
}

}  // namespace

void Page::markdown(std::string_view text, Tone tone) {
    const std::string_view head = head_of_markdown(text);
    QTextDocument parsed;
    parsed.setUndoRedoEnabled(false);
    parsed.setMarkdown(
        with_line_breaks(text_of(head)),
        QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) | QTextDocument::MarkdownNoHTML);
    for (QTextBlock source = parsed.begin(); source.isValid(); source = source.next()) {
        Block block = shape_of(source);
        add_fragments(*this, block.spans, source, tone);
        while (!block.spans.empty() && block.spans.back().text == kLineBreak) {
            block.spans.pop_back();
        }

        while (ends_in_filler(blocks_, block)) {
            blocks_.pop_back();
        }
        if (!block.spans.empty() || block.style == Block::Style::Code || block.style == Block::Style::Cell) {
            blocks_.push_back(std::move(block));
        }
    }
    while (ends_in_filler(blocks_, {})) {
        blocks_.pop_back();
    }
    note_elision(text.size() - head.size(), text);
}

}  // namespace aftertrace::viewer

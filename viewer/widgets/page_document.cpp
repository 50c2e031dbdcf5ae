#include "widgets/page_document.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextTable>
#include <span>

#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

using Style = Block::Style;

constexpr int kCodePadding = 4;
/// Qt's own block background is painted over the last pixel row of the line above, and takes its underscores.
constexpr int kShadeProperty = QTextFormat::UserProperty;

bool is_code(Style style) {
    return style == Style::Code || style == Style::Added || style == Style::Removed;
}

QColor shade_of(Style style) {
    switch (style) {
        case Style::Added:
            return theme().added;
        case Style::Removed:
            return theme().removed;
        default:
            return theme().sunken;
    }
}

double gap_above(Style style) {
    switch (style) {
        case Style::Heading:
            return line_height() * 0.9;
        case Style::Entry:
            return line_height() * 0.7;
        case Style::Paragraph:
            return line_height() * 0.5;
        default:
            return 4;
    }
}

void hang_first_span(QTextBlockFormat& format, double margin, double hang) {
    format.setLeftMargin(margin);
    format.setTextIndent(-hang);
    format.setTabPositions({QTextOption::Tab(hang, QTextOption::LeftTab)});
}

/// `previous` is null for the first block.
QTextBlockFormat block_format(const Block& block, const Block* previous) {
    const double line = line_height();
    const bool follows_code = previous != nullptr && is_code(previous->style);
    QTextBlockFormat format;
    if (is_code(block.style)) {
        format.setProperty(kShadeProperty, shade_of(block.style));
        format.setTopMargin(follows_code ? 0 : 4 + kCodePadding);
        return format;
    }
    if (previous != nullptr) {
        format.setTopMargin(gap_above(block.style) + (follows_code ? kCodePadding : 0));
    }
    format.setBottomMargin(block.style == Style::Title ? 4 : 0);
    format.setLeftMargin(block.indent * line * 1.6);
    if (block.style == Style::Field) {
        hang_first_span(format, line * 6.6, line * 6.6);
    } else if (block.style == Style::Item) {
        hang_first_span(format, format.leftMargin(), line * 1.6);
    }
    if (block.style == Style::Paragraph || block.style == Style::Item) {
        format.setLineHeight(line / 6, QTextBlockFormat::LineDistanceHeight);
    }
    return format;
}

QFont span_font(const Span& span, Style style) {
    if (style == Style::Title || style == Style::Heading) {
        return text_font(style == Style::Title ? 1.25 : 1, true);
    }
    QFont font = span.mono || is_code(style) ? mono_font() : text_font(1, span.strong);
    font.setItalic(span.italic);
    font.setStrikeOut(span.struck);
    return font;
}

QTextCharFormat span_format(const Span& span, Style style) {
    QTextCharFormat format;
    format.setFont(span_font(span, style));
    Tone tone = span.tone;
    if (tone == Tone::Normal && (style == Style::Added || style == Style::Removed)) {
        tone = style == Style::Added ? Tone::Good : Tone::Danger;
    }
    format.setForeground(theme()[tone]);
    if (span.link >= 0) {
        format.setAnchor(true);
        format.setAnchorHref(QString::number(span.link));
        format.setFontUnderline(tone != Tone::Accent);
    }
    return format;
}

void insert_spans(QTextCursor& cursor, const Block& block) {
    const bool has_label = block.style == Style::Field || block.style == Style::Item;
    for (const Span& span : block.spans) {
        const bool is_label = has_label && &span == &block.spans.front();
        cursor.insertText(is_label ? span.text + '\t' : span.text, span_format(span, block.style));
    }
}

/// Takes the cells of one table from the front of `blocks`, and leaves the cursor in an empty block after it.
void insert_table(QTextCursor& cursor, std::span<const Block>& blocks) {
    std::size_t count = 1;
    int columns = blocks.front().column + 1;
    for (; count < blocks.size() && blocks[count].style == Style::Cell; ++count) {
        if (blocks[count].row < blocks[count - 1].row) {
            break;
        }
        columns = std::max(columns, blocks[count].column + 1);
    }
    QTextTableFormat format;
    format.setBorderCollapse(true);
    format.setBorder(0);
    format.setCellPadding(kCodePadding);
    format.setTopMargin(gap_above(Style::Paragraph));
    format.setBottomMargin(gap_above(Style::Paragraph));
    const int first_row = blocks.front().row;
    const QTextTable* table = cursor.insertTable(blocks[count - 1].row - first_row + 1, columns, format);
    QTextTableCellFormat ruled;
    ruled.setRightPadding(line_height());
    ruled.setBottomBorder(1);
    ruled.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    ruled.setBottomBorderBrush(theme().border);
    for (const Block& cell : blocks.first(count)) {
        QTextTableCell place = table->cellAt(cell.row - first_row, cell.column);
        place.setFormat(ruled);
        QTextCursor inside = place.lastCursorPosition();
        insert_spans(inside, cell);
    }
    cursor.movePosition(QTextCursor::End);
    blocks = blocks.subspan(count);
}

/// A slice takes about 10 ms. It never ends inside a table's row.
std::size_t end_of_slice(const std::vector<Block>& blocks, std::size_t at) {
    constexpr qsizetype kSpansPerSlice = 300;
    constexpr qsizetype kCharactersWorthASpan = 100;
    for (qsizetype weight = 0; at < blocks.size() && (weight < kSpansPerSlice || blocks[at].column > 0); ++at) {
        weight += blocks[at].spans.empty() ? 1 : 0;
        for (const Span& span : blocks[at].spans) {
            weight += 1 + span.text.size() / kCharactersWorthASpan;
        }
    }
    return at;
}

bool is_shaded(const QTextBlock& block) {
    return block.isValid() && block.blockFormat().hasProperty(kShadeProperty);
}

}  // namespace

bool is_one_slice(const Page& page) {
    return end_of_slice(page.blocks(), 0) == page.blocks().size();
}

std::size_t fill_document(QTextDocument& document, const Page& page, std::size_t from) {
    const std::size_t end = end_of_slice(page.blocks(), from);
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    if (from == 0) {
        cursor.select(QTextCursor::Document);
        cursor.removeSelectedText();
        cursor.setBlockFormat({});
    }
    cursor.movePosition(QTextCursor::End);
    const Block* previous = from == 0 ? nullptr : &page.blocks()[from - 1];
    for (std::span<const Block> rest = std::span(page.blocks()).subspan(from, end - from); !rest.empty();) {
        const Block& block = rest.front();
        if (block.style == Style::Cell) {
            insert_table(cursor, rest);
        } else {
            if (previous == nullptr || previous->style == Style::Cell) {
                cursor.setBlockFormat(block_format(block, previous));
            } else {
                cursor.insertBlock(block_format(block, previous), span_format({}, block.style));
            }
            insert_spans(cursor, block);
            rest = rest.subspan(1);
        }
        previous = &block;
    }
    cursor.endEditBlock();
    return end;
}

void paint_shading(QPainter& painter, const QTextDocument& document, const QRectF& visible) {
    const QAbstractTextDocumentLayout* layout = document.documentLayout();
    const int first = std::max(0, layout->hitTest(visible.topLeft(), Qt::FuzzyHit));
    for (QTextBlock block = document.findBlock(first); block.isValid(); block = block.next()) {
        const QRectF box = layout->blockBoundingRect(block);
        if (is_shaded(block)) {
            const QMarginsF padding(kCodePadding + 2, is_shaded(block.previous()) ? 0 : kCodePadding, kCodePadding + 2,
                                    is_shaded(block.next()) ? 0 : kCodePadding);
            painter.fillRect(box + padding, block.blockFormat().colorProperty(kShadeProperty));
        }
        if (box.top() > visible.bottom()) {
            break;
        }
    }
}

const Link* link_at(const Page& page, const QString& address) {
    bool is_number = false;
    const std::size_t index = address.toUInt(&is_number);
    return is_number && index < page.links().size() ? &page.links()[index] : nullptr;
}

}  // namespace aftertrace::viewer

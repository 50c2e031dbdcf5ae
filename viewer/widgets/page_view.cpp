#include "widgets/page_view.h"

#include <QAbstractTextDocumentLayout>
#include <QContextMenuEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

#include "widgets/controls.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

using Style = Block::Style;

constexpr int kMargin = 12;
constexpr int kCodePadding = 4;

bool is_code(Style style) {
    return style == Style::Code || style == Style::Added || style == Style::Removed;
}

QTextBlockFormat block_format(Style style, bool first, bool follows_code) {
    const Theme& colours = theme();
    const double line = line_height();
    QTextBlockFormat format;
    if (is_code(style)) {
        const bool added = style == Style::Added;
        format.setBackground(style == Style::Code ? colours.sunken : added ? colours.added : colours.removed);
        format.setTopMargin(follows_code ? 0 : 4 + kCodePadding);
        return format;
    }
    const double gap = style == Style::Heading ? line * 1.1 : style == Style::Entry ? line * 0.7 : 4;
    format.setTopMargin(gap + (follows_code ? kCodePadding : 0));
    format.setBottomMargin(style == Style::Title ? 4 : 0);
    if (first) {
        format.setTopMargin(0);
    }
    if (style == Style::Field) {
        const double label = line * 6.6;
        format.setLeftMargin(label);
        format.setTextIndent(-label);
        format.setTabPositions({QTextOption::Tab(label, QTextOption::LeftTab)});
    }
    return format;
}

QTextCharFormat span_format(const Span& span, Style style) {
    QTextCharFormat format;
    Tone tone = span.tone;
    if (style == Style::Title) {
        format.setFont(text_font(1.25, true));
    } else if (style == Style::Heading) {
        format.setFont(text_font(1, true));
    } else {
        format.setFont(span.mono || is_code(style) ? mono_font() : text_font(1, span.strong));
    }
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

}  // namespace

PageView::PageView(const QString& name) {
    set_names(this, name);
    setFrameShape(NoFrame);
    setOpenLinks(false);
    setUndoRedoEnabled(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setTabStopDistance(line_height() * 2);
    document()->setDocumentMargin(kMargin);
    connect(this, &QTextBrowser::anchorClicked, this, &PageView::follow);
}

void PageView::set_page(std::shared_ptr<const Page> page, bool keep_place) {
    const bool unchanged = page->blocks() == page_->blocks();
    page_ = std::move(page);
    const int place = keep_place ? verticalScrollBar()->value() : 0;
    if (!unchanged) {
        fill();
    }
    verticalScrollBar()->setValue(place);
}

void PageView::fit_text(int tallest) {
    document()->setDocumentMargin(8);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this, tallest](const QSizeF& size) { setFixedHeight(std::min(qRound(size.height()) + 1, tallest)); });
}

void PageView::fill() {
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    cursor.select(QTextCursor::Document);
    cursor.removeSelectedText();
    const Block* previous = nullptr;
    for (const Block& block : page_->blocks()) {
        const bool first = previous == nullptr;
        const QTextBlockFormat format = block_format(block.style, first, !first && is_code(previous->style));
        if (first) {
            cursor.setBlockFormat(format);
        } else {
            cursor.insertBlock(format, span_format({}, block.style));
        }
        for (const Span& span : block.spans) {
            const bool is_label = block.style == Style::Field && &span == &block.spans.front();
            cursor.insertText(is_label ? span.text + '\t' : span.text, span_format(span, block.style));
        }
        previous = &block;
    }
    cursor.endEditBlock();
    setTextCursor(QTextCursor(document()));
}

void PageView::follow(const QUrl& url) {
    const std::size_t index = url.path().toUInt();
    if (index >= page_->links().size()) {
        return;
    }
    const std::shared_ptr<const Page> page = page_;
    const Link& link = page->links()[index];
    if (link.target) {
        Q_EMIT followed(link.target);
    } else {
        Q_EMIT copied(text_of(link.copy));
    }
}

// A block's own background stops at its text, so the padding around code is painted here.
void PageView::paintEvent(QPaintEvent* event) {
    const auto is_shaded = [](const QTextBlock& block) {
        return block.isValid() && block.blockFormat().background().style() != Qt::NoBrush;
    };
    QPainter painter(viewport());
    for (QTextBlock block = cursorForPosition({0, 0}).block(); block.isValid(); block = block.next()) {
        const QRectF box =
            document()->documentLayout()->blockBoundingRect(block).translated(0, -verticalScrollBar()->value());
        if (box.top() > viewport()->height() + kCodePadding) {
            break;
        }
        if (is_shaded(block)) {
            const QMarginsF padding(kCodePadding + 2, is_shaded(block.previous()) ? 0 : kCodePadding, kCodePadding + 2,
                                    is_shaded(block.next()) ? 0 : kCodePadding);
            painter.fillRect(box + padding, block.blockFormat().background());
        }
    }
    painter.end();
    QTextBrowser::paintEvent(event);
}

void PageView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        fill();
    }
}

void PageView::contextMenuEvent(QContextMenuEvent* event) {
    // The stock menu offers to copy a link's address, which here means nothing. The window shows its own.
    event->ignore();
}

}  // namespace aftertrace::viewer

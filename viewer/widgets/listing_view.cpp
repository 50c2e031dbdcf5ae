#include "widgets/listing_view.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>
#include <algorithm>

#include "widgets/controls.h"
#include "widgets/drawing.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

using LineKind = ListingLine::Kind;

constexpr int kTabColumns = 4;

QColor background_of(LineKind kind) {
    switch (kind) {
        case LineKind::Context:
            return theme().surface;
        case LineKind::Added:
            return theme().added;
        case LineKind::Removed:
            return theme().removed;
        case LineKind::Hunk:
            return theme().sunken;
        case LineKind::Reason:
            return theme().selection;
        case LineKind::Note:
            break;
    }
    return theme().alert;
}

void paint_band(QPainter& painter, QRect box, const ListingLine& line) {
    box.adjust(4, 0, -8, 0);
    take_cell(painter, box, {line.label, Tone::Accent});
    draw_cell(painter, box, {line.text, line.kind == LineKind::Hunk ? Tone::Muted : Tone::Normal});
}

}  // namespace

ListingView::ListingView(const QString& name) {
    set_names(this, name);
    setFrameShape(NoFrame);
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setUndoRedoEnabled(false);
    setLineWrapMode(NoWrap);
    setFont(mono_font());
    setTabStopDistance(QFontMetricsF(mono_font()).horizontalAdvance(' ') * kTabColumns);
    viewport()->setMouseTracking(true);
    gutter_->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
    // The bands do not scroll sideways.
    connect(horizontalScrollBar(), &QScrollBar::valueChanged, viewport(), qOverload<>(&QWidget::update));
}

void ListingView::set_listing(std::shared_ptr<const Listing> listing, bool keep_scroll) {
    if (*listing == *listing_) {
        return;
    }
    listing_ = std::move(listing);
    QStringList lines;
    QStringList bands;
    std::int64_t highest = 0;
    for (const ListingLine& line : *listing_) {
        lines << (line.is_source() ? line.text : QString());
        if (!line.is_source()) {
            bands << (line.label + ' ' + line.text).trimmed();
        }
        highest = std::max({highest, line.old_number, line.new_number});
    }
    const int position = keep_scroll ? verticalScrollBar()->value() : 0;
    setPlainText(lines.join('\n'));
    setAccessibleDescription(bands.join('\n'));
    verticalScrollBar()->setValue(position);
    number_width_ = width_of(code(QString::number(highest))) + 8;
    place_gutter();
}

void ListingView::show_focus(const Focus& target) {
    const auto line = std::ranges::find(*listing_, target, &ListingLine::target);
    if (target && line != listing_->end()) {
        setTextCursor(QTextCursor(document()->findBlockByNumber(static_cast<int>(line - listing_->begin()))));
        centerCursor();
    }
}

void ListingView::place_gutter() {
    const int width = 2 * number_width_ + line_height();
    setViewportMargins(width, 0, 0, 0);
    gutter_->setGeometry(0, 0, width, height());
}

void ListingView::for_each_line_in_view(const OnLine& on_line) const {
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRect bounds = blockBoundingGeometry(block).translated(contentOffset()).toRect();
        const auto number = static_cast<std::size_t>(block.blockNumber());
        if (bounds.top() > viewport()->height() || number >= listing_->size()) {
            break;
        }
        on_line((*listing_)[number], block, {0, bounds.top(), viewport()->width(), bounds.height()});
    }
}

// Every background goes down before any text, so that none covers the descenders of the line above.
void ListingView::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    for_each_line_in_view([&](const ListingLine& line, const QTextBlock& block, const QRect& box) {
        painter.fillRect(box, background_of(line.kind));
        if (line.changed.first < line.changed.second) {
            const QTextLine text = block.layout()->lineAt(0);
            const double left = text.cursorToX(line.changed.first);
            const QRectF words(contentOffset().x() + left, box.top(), text.cursorToX(line.changed.second) - left,
                               box.height());
            painter.fillRect(words,
                             translucent(theme()[line.kind == LineKind::Added ? Tone::Good : Tone::Danger], 0.22F));
        }
    });
    for_each_line_in_view([&](const ListingLine& line, const QTextBlock&, const QRect& box) {
        if (!line.is_source()) {
            paint_band(painter, box, line);
        }
    });
    painter.end();
    QPlainTextEdit::paintEvent(event);
}

void ListingView::paint_gutter() {
    QPainter painter(gutter_);
    painter.fillRect(gutter_->rect(), theme().surface);
    for_each_line_in_view([&](const ListingLine& line, const QTextBlock&, const QRect& box) {
        painter.fillRect(0, box.top(), gutter_->width(), box.height(), background_of(line.kind));
        QRect part(0, box.top(), number_width_, box.height());
        for (const std::int64_t number : {line.old_number, line.new_number}) {
            draw_cell(painter, part, code(number == 0 ? QString() : QString::number(number), Tone::Muted),
                      Qt::AlignRight);
            part.translate(number_width_, 0);
        }
        if (line.kind == LineKind::Added || line.kind == LineKind::Removed) {
            draw_cell(painter, part.adjusted(5, 0, 5, 0), code(line.kind == LineKind::Added ? "+" : "-"));
        }
    });
}

bool ListingView::eventFilter(QObject* watched, QEvent* event) {
    if (watched == gutter_ && event->type() == QEvent::Paint) {
        paint_gutter();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void ListingView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    place_gutter();
}

const ListingLine* ListingView::band_at(const QTextCursor& cursor) const {
    const auto number = static_cast<std::size_t>(cursor.blockNumber());
    return number < listing_->size() && !(*listing_)[number].is_source() ? &(*listing_)[number] : nullptr;
}

void ListingView::mousePressEvent(QMouseEvent* event) {
    const ListingLine* band = band_at(cursorForPosition(event->pos()));
    if (band != nullptr && band->target && event->button() == Qt::LeftButton) {
        Q_EMIT open_requested(Focus(band->target));
    } else {
        QPlainTextEdit::mousePressEvent(event);
    }
}

void ListingView::mouseMoveEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseMoveEvent(event);
    const ListingLine* band = band_at(cursorForPosition(event->pos()));
    viewport()->setCursor(band != nullptr && band->target ? Qt::PointingHandCursor : Qt::IBeamCursor);
    const bool may_be_cut = band != nullptr && band->kind != LineKind::Hunk;
    QToolTip::showText(event->globalPosition().toPoint(), plain_tooltip(may_be_cut ? band->text : QString()), this);
}

void ListingView::keyPressEvent(QKeyEvent* event) {
    const ListingLine* band = band_at(textCursor());
    if (band != nullptr && band->target && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        Q_EMIT open_requested(Focus(band->target));
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void ListingView::contextMenuEvent(QContextMenuEvent* event) {
    // The window shows its own.
    event->ignore();
}

}  // namespace aftertrace::viewer

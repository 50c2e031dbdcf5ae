#include "widgets/story_view.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextDocumentFragment>
#include <algorithm>

#include "widgets/controls.h"
#include "widgets/drawing.h"
#include "widgets/page_document.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

/// The scroll bar gives every row this many steps, whatever its height.
constexpr int kStepsPerRow = 128;
constexpr int kWheelNotch = 120;

void draw_story_line(QPainter& painter, QRect box, const Row& row) {
    box.adjust(12, 0, -8, 0);
    if (row.fold != Fold::Leaf) {
        take_cell(painter, box, {{}, Tone::Muted, row.fold == Fold::Open ? Glyph::Down : Glyph::Right});
        box.setLeft(box.left() - 5);
    }
    take_cell(painter, box, row.cells[kStoryTime], Qt::AlignRight);
    take_cell(painter, box, row.cells[kStoryRemark], Qt::AlignRight);
    take_cell(painter, box, row.cells[kStoryLabel]);
    draw_cell(painter, box, row.cells[kStoryText]);
}

void draw_panel(QPainter& painter, const QRect& box, const QColor& fill, const QColor& edge) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(edge);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    painter.restore();
}

void draw_document(QPainter& painter, const QTextDocument& document, const QRect& visible,
                   const QTextCursor& selected) {
    paint_shading(painter, document, visible);
    QAbstractTextDocumentLayout::PaintContext context;
    context.clip = visible;
    if (!selected.isNull()) {
        QTextCharFormat format;
        format.setBackground(theme()[Tone::Accent]);
        format.setForeground(theme().surface);
        context.selections.push_back({selected, format});
    }
    document.documentLayout()->draw(&painter, context);
}

}  // namespace

StoryView::StoryView(Worker& worker) : job_(worker), filling_(worker) {
    set_names(this, "Story");
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    keep_room_for_scroll_bar(this);
    viewport()->setMouseTracking(true);
}

void StoryView::set_rows(std::shared_ptr<const StoryRows> next, bool follow) {
    const auto same_row = [&](int row) {
        return row >= 0 && row < rows().size() ? next->row_near(rows().item(row)) : -1;
    };
    top_.row = std::max(0, same_row(top_.row));
    current_ = same_row(current_);
    if (keep_ == Keep::End && !follow) {
        keep_ = Keep::Top;
    }
    layout_.set_rows(std::move(next));
    settle();
}

void StoryView::set_placeholder(const QString& text) {
    placeholder_ = text;
    setAccessibleDescription(rows().size() == 0 ? text : selection_text());
    viewport()->update();
}

void StoryView::scroll_to_edge(bool end) {
    top_ = {};
    keep_ = end ? Keep::End : Keep::Top;
    settle();
}

bool StoryView::show_focus(const Focus& target) {
    if (current_ >= 0 && rows().row(current_).target == target) {
        return true;
    }
    current_ = rows().find(target);
    dragged_ = {};
    if (current_ >= 0) {
        keep_ = Keep::Current;
    }
    settle();
    return current_ >= 0;
}

QTextCursor StoryView::text_selection() {
    const StoryLayout::Card* card = current_ >= 0 ? layout_.card(current_) : nullptr;
    if (card == nullptr || dragged_.first == dragged_.second) {
        return {};
    }
    const int last = card->document->characterCount() - 1;
    QTextCursor cursor(card->document.get());
    cursor.setPosition(std::min(dragged_.first, last));
    cursor.setPosition(std::min(dragged_.second, last), QTextCursor::KeepAnchor);
    return cursor;
}

QString StoryView::selection_text() {
    if (current_ < 0) {
        return {};
    }
    if (const QTextCursor selected = text_selection(); !selected.isNull()) {
        return selected.selection().toPlainText();
    }
    if (const StoryLayout::Card* card = layout_.card(current_)) {
        return card->document->toPlainText();
    }
    return text_of(rows().row(current_));
}

std::vector<StoryView::PlacedRow> StoryView::rows_in_view() {
    std::vector<PlacedRow> placed;
    int top = -top_.offset;
    for (int row = top_.row; row < rows().size() && top < viewport()->height(); ++row) {
        placed.push_back({row, layout_.box_of(row, top)});
        top += placed.back().box.height();
    }
    return placed;
}

void StoryView::scroll_by(int pixels) {
    top_ = layout_.moved(top_, pixels);
    keep_ = pixels > 0 && !(top_ < layout_.end()) ? Keep::End : Keep::Top;
    settle();
}

void StoryView::bring_current_into_view() {
    const int height = viewport()->height();
    const std::vector<PlacedRow> placed = rows_in_view();
    const auto shown = std::ranges::find(placed, current_, &PlacedRow::row);
    const Position start{current_, 0};
    if (current_ <= top_.row && current_ + 1 >= top_.row) {
        top_ = start;
    } else if (shown == placed.end() && (placed.empty() || current_ != placed.back().row + 1)) {
        top_ = layout_.moved(start, -std::clamp(height - layout_.height_of(current_), 0, height / 3));
    } else if (shown == placed.end() || shown->box.bottom() >= height) {
        top_ = layout_.moved(start, -std::max(0, height - layout_.height_of(current_)));
    }
}

int StoryView::scroll_value_of(Position position) {
    if (rows().size() == 0) {
        return 0;
    }
    return position.row * kStepsPerRow + position.offset * kStepsPerRow / layout_.height_of(position.row);
}

void StoryView::settle() {
    layout_.set_size(viewport()->size());
    if (keep_ == Keep::Current && current_ >= 0) {
        bring_current_into_view();
    }
    const Position end = layout_.end();
    top_ = keep_ == Keep::End ? end : std::min(layout_.moved(top_, 0), end);
    const QScopedValueRollback guard(syncing_, true);
    verticalScrollBar()->setPageStep(std::max(1, rows().size() - end.row) * kStepsPerRow);
    verticalScrollBar()->setRange(0, scroll_value_of(end));
    verticalScrollBar()->setValue(scroll_value_of(top_));
    read_nearby_cards();
    set_placeholder(placeholder_);
}

void StoryView::read_nearby_cards() {
    std::vector<int> missing = layout_.missing_near({top_.row, rows().size()});
    if (missing.empty()) {
        return;
    }
    job_.run(
        Cause::NewData,
        [story = layout_.rows(), missing = std::move(missing)](const Ticket&) {
            return std::make_shared<Cards>(read_cards(*story, missing));
        },
        [this](const std::shared_ptr<const Cards>& cards) {
            layout_.add_cards(*cards);
            settle();
            fill_long_cards();
        });
}

// By way of the worker, so that the window does not count as settled before they are whole.
void StoryView::fill_long_cards() {
    filling_.start(Cause::NewQuestion, [this](const Ticket& ticket) {
        ticket.deliver([this] {
            if (layout_.fill_long_card()) {
                settle();
                fill_long_cards();
            }
        });
    });
}

void StoryView::scrollContentsBy(int /*across*/, int /*down*/) {
    if (syncing_ || rows().size() == 0) {
        return;
    }
    const int value = verticalScrollBar()->value();
    const int row = std::min(value / kStepsPerRow, rows().size() - 1);
    top_ = {row, value % kStepsPerRow * layout_.height_of(row) / kStepsPerRow};
    keep_ = value == verticalScrollBar()->maximum() ? Keep::End : Keep::Top;
    settle();
}

void StoryView::paint_row(QPainter& painter, const PlacedRow& placed) {
    const StoryItem::Kind kind = rows().item(placed.row).kind;
    const StoryLayout::Card* card = layout_.card(placed.row);
    const Theme& colours = theme();
    const bool is_current = placed.row == current_;
    const bool is_prompt = card != nullptr && kind == StoryItem::Kind::Prompt;
    const QRect box = is_prompt ? placed.box.adjusted(0, line_height(), 0, -line_height() / 3) : placed.box;
    const QColor edge = is_current && hasFocus() ? colours[Tone::Accent] : colours.border;
    if (is_prompt) {
        draw_panel(painter, box, colours.selection, is_current ? colours[Tone::Accent] : colours.selection);
    } else if (is_current) {
        draw_panel(painter, box, card != nullptr ? colours.surface : colours.selection, edge);
    } else if (rows().item(placed.row).is_call() || kind == StoryItem::Kind::Run) {
        draw_panel(painter, box.adjusted(0, 1, 0, -1), colours.sunken, colours.sunken);
    }
    Row row = rows().row(placed.row);
    QRect line(box.topLeft(), QSize(box.width(), story_line_height()));
    if (card == nullptr) {
        line.moveBottom(box.bottom());
        draw_story_line(painter, line, row);
        return;
    }
    if (is_prompt || kind == StoryItem::Kind::Dialogue) {
        row.cells[kStoryText] = is_prompt ? Cell{"Prompt", Tone::Accent, Glyph::Prompt} : Cell();
        draw_story_line(painter, line, row);
    } else if (kind == StoryItem::Kind::Refusal) {
        draw_story_line(painter, line, row);
    } else if (layout_.follows_reply(placed.row)) {
        line.adjust(12, 0, -8, 0);
        take_cell(painter, line, row.cells[kStoryTime], Qt::AlignRight);
        painter.fillRect(line.left(), line.center().y(), line.width(), 1, colours.border);
    }
    const QPoint origin = layout_.text_origin(placed.row, placed.box);
    painter.save();
    painter.translate(origin);
    draw_document(painter, *card->document, viewport()->rect().translated(-origin),
                  is_current ? text_selection() : QTextCursor());
    painter.restore();
}

void StoryView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    for (const PlacedRow& placed : rows_in_view()) {
        paint_row(painter, placed);
    }
    if (rows().size() == 0) {
        painter.setPen(theme()[Tone::Muted]);
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    }
}

void StoryView::resizeEvent(QResizeEvent* /*event*/) {
    settle();
}

void StoryView::changeEvent(QEvent* event) {
    QAbstractScrollArea::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        layout_.forget_documents();
        fill_long_cards();
    }
}

void StoryView::wheelEvent(QWheelEvent* event) {
    const int notches = event->angleDelta().y() * QApplication::wheelScrollLines() * story_line_height() / kWheelNotch;
    scroll_by(-(event->pixelDelta().isNull() ? notches : event->pixelDelta().y()));
}

std::optional<StoryView::PlacedRow> StoryView::row_at(QPoint point) {
    for (const PlacedRow& placed : rows_in_view()) {
        if (placed.box.top() <= point.y() && point.y() <= placed.box.bottom()) {
            return placed;
        }
    }
    return std::nullopt;
}

QString StoryView::address_at(const PlacedRow& placed, QPoint point) {
    const StoryLayout::Card* card = layout_.card(placed.row);
    const QPoint inside = point - layout_.text_origin(placed.row, placed.box);
    return card == nullptr ? QString() : card->document->documentLayout()->anchorAt(inside);
}

int StoryView::character_at(const PlacedRow& placed, QPoint point) {
    const StoryLayout::Card* card = layout_.card(placed.row);
    const QPoint inside = point - layout_.text_origin(placed.row, placed.box);
    return card == nullptr ? 0 : std::max(0, card->document->documentLayout()->hitTest(inside, Qt::FuzzyHit));
}

void StoryView::choose(int row) {
    current_ = row;
    dragged_ = {};
    settle();
    if (const Focus target = rows().row(row).target) {
        Q_EMIT chosen(target);
    }
}

void StoryView::mousePressEvent(QMouseEvent* event) {
    const std::optional<PlacedRow> placed = row_at(event->pos());
    if (!placed || event->button() == Qt::BackButton || event->button() == Qt::ForwardButton) {
        event->ignore();
        return;
    }
    if (event->button() != Qt::LeftButton && placed->row == current_) {
        return;
    }
    keep_ = Keep::Top;
    if (const QString address = address_at(*placed, event->pos()); !address.isEmpty()) {
        const Link link = *link_at(layout_.card(placed->row)->page, address);
        if (link.target) {
            Q_EMIT chosen(link.target);
        } else {
            Q_EMIT copied(text_of(link.copy));
        }
        return;
    }
    const int character = character_at(*placed, event->pos());
    const Row row = rows().row(placed->row);
    choose(placed->row);
    dragged_ = {character, character};
    if (row.fold != Fold::Leaf) {
        Q_EMIT fold_toggled(row.fold_key);
    }
}

void StoryView::mouseMoveEvent(QMouseEvent* event) {
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        const std::optional<PlacedRow> placed = row_at(event->pos());
        const bool acts =
            placed && (!rows().item(placed->row).has_card() || !address_at(*placed, event->pos()).isEmpty());
        viewport()->setCursor(acts ? Qt::PointingHandCursor : Qt::IBeamCursor);
        return;
    }
    for (const PlacedRow& placed : rows_in_view()) {
        if (placed.row == current_) {
            dragged_.second = character_at(placed, event->pos());
            viewport()->update();
        }
    }
}

void StoryView::step(int key) {
    const bool backwards = key == Qt::Key_Up || key == Qt::Key_K || key == Qt::Key_P;
    const int from = current_ >= 0 ? current_ : top_.row - 1;
    int row = std::clamp(from + (backwards ? -1 : 1), 0, rows().size() - 1);
    keep_ = Keep::Current;
    if (key == Qt::Key_N || key == Qt::Key_P) {
        row = rows().prompt_from(from, backwards);
        top_ = row >= 0 ? Position{row, 0} : top_;
    }
    if (row >= 0) {
        choose(row);
    }
}

void StoryView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const auto is_any = [key](std::initializer_list<int> keys) { return std::ranges::find(keys, key) != keys.end(); };
    const int page = viewport()->height() - story_line_height();
    const Row row = current_ >= 0 ? rows().row(current_) : Row();
    if (rows().size() == 0) {
        event->ignore();
    } else if (is_any({Qt::Key_Up, Qt::Key_Down, Qt::Key_J, Qt::Key_K, Qt::Key_N, Qt::Key_P})) {
        step(key);
    } else if (is_any({Qt::Key_PageUp, Qt::Key_PageDown, Qt::Key_Space})) {
        scroll_by(key == Qt::Key_PageUp ? -page : page);
    } else if (is_any({Qt::Key_Home, Qt::Key_End})) {
        scroll_to_edge(key == Qt::Key_End);
    } else if (const Focus trouble = key == Qt::Key_E ? rows().trouble_after(current_) : Focus()) {
        Q_EMIT chosen(trouble);
    } else if (row.fold != Fold::Leaf &&
               is_any({Qt::Key_Return, Qt::Key_Enter, row.fold == Fold::Open ? Qt::Key_Left : Qt::Key_Right})) {
        Q_EMIT fold_toggled(row.fold_key);
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

}  // namespace aftertrace::viewer

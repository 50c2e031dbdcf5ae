#include "widgets/drawing.h"

#include <QIcon>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>

#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr double kGrid = 16;
constexpr int kGlyphGap = 5;
constexpr int kBadgeGap = 7;
constexpr int kCellGap = 10;

/// On a grid of 16 by 16.
struct Shape {
    Glyph glyph;
    bool filled;
    std::vector<QPolygonF> lines;
    QRectF circle;
};

const Shape kShapes[] = {
    {Glyph::Check, false, {{{3, 8.5}, {6.5, 12}, {13, 4.5}}}},
    {Glyph::Cross, false, {{{4, 4}, {12, 12}}, {{12, 4}, {4, 12}}}},
    {Glyph::Ban, false, {{{4.3, 11.7}, {11.7, 4.3}}}, {2.5, 2.5, 11, 11}},
    {Glyph::Dash, false, {{{4, 8}, {12, 8}}}},
    {Glyph::Ring, false, {}, {4, 4, 8, 8}},
    {Glyph::Dot, true, {}, {4.5, 4.5, 7, 7}},
    {Glyph::Square, true, {{{4.5, 4.5}, {11.5, 4.5}, {11.5, 11.5}, {4.5, 11.5}, {4.5, 4.5}}}},
    {Glyph::Warning, true, {{{8, 2.2}, {14.3, 13.3}, {1.7, 13.3}, {8, 2.2}}}},
    {Glyph::Pause, false, {{{6.2, 5.5}, {6.2, 10.5}}, {{9.8, 5.5}, {9.8, 10.5}}}, {1.5, 1.5, 13, 13}},
    {Glyph::Gap, false, {{{10, 1}, {5.5, 6}, {10.5, 10}, {6, 15}}}},
    {Glyph::Prompt, true, {{{3, 3.5}, {13, 3.5}, {13, 10}, {7, 10}, {3, 13.5}, {3, 3.5}}}},
    {Glyph::Diamond, false, {{{8, 2.5}, {13.5, 8}, {8, 13.5}, {2.5, 8}, {8, 2.5}}}},
    {Glyph::Folder, false, {{{2, 3.5}, {6.5, 3.5}, {8, 5.5}, {14, 5.5}, {14, 13}, {2, 13}, {2, 3.5}}}},
    {Glyph::File, false, {{{4, 2}, {9.5, 2}, {12.5, 5}, {12.5, 14}, {4, 14}, {4, 2}}}},
    {Glyph::Key, false, {{{7.5, 8.5}, {13.5, 2.5}}, {{11.3, 4.7}, {13.5, 7}}}, {2, 7.5, 6.5, 6.5}},
    {Glyph::Eye,
     false,
     {{{1, 8}, {4.5, 4.3}, {8, 3.3}, {11.5, 4.3}, {15, 8}, {11.5, 11.7}, {8, 12.7}, {4.5, 11.7}, {1, 8}}},
     {6.5, 6.5, 3, 3}},
    {Glyph::Send, false, {{{3.5, 12.5}, {12.5, 3.5}}, {{6, 3.5}, {12.5, 3.5}, {12.5, 10}}}},
    {Glyph::Search, false, {{{10.5, 10.5}, {14, 14}}}, {2, 2, 9.5, 9.5}},
    {Glyph::Left, false, {{{10, 3.5}, {5.5, 8}, {10, 12.5}}}},
    {Glyph::Right, false, {{{6, 3.5}, {10.5, 8}, {6, 12.5}}}},
    {Glyph::Down, false, {{{3.5, 6}, {8, 10.5}, {12.5, 6}}}},
    {Glyph::Pulse, false, {{{1.5, 8.5}, {4.5, 8.5}, {6.5, 3.5}, {9.5, 12.5}, {11.5, 8.5}, {14.5, 8.5}}}},
    {Glyph::Sort, false, {{{2.5, 4}, {13.5, 4}}, {{2.5, 8}, {10, 8}}, {{2.5, 12}, {6.5, 12}}}},
    {Glyph::Branch, false, {{{6, 2}, {6, 8.5}, {13, 8.5}}}},
    {Glyph::Home, false, {{{2.5, 7.5}, {8, 2.5}, {13.5, 7.5}, {13.5, 13.5}, {2.5, 13.5}, {2.5, 7.5}}}},
    {Glyph::Sidebar, false, {{{2, 3}, {14, 3}, {14, 13}, {2, 13}, {2, 3}}, {{6.5, 3}, {6.5, 13}}}},
    {Glyph::Shield, false, {{{8, 1.5}, {13.5, 3.5}, {13, 10}, {8, 14.5}, {3, 10}, {2.5, 3.5}, {8, 1.5}}}},
};

class GlyphEngine : public QIconEngine {
public:
    GlyphEngine(Glyph glyph, Tone tone) : glyph_(glyph), tone_(tone) {}

    QIconEngine* clone() const override { return new GlyphEngine(glyph_, tone_); }

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State /*state*/) override {
        painter->save();
        painter->setOpacity(mode == QIcon::Disabled ? 0.35 : 1);
        draw_glyph(*painter, glyph_, QRectF(box).center(), std::min(box.width(), box.height()), tone_);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap image(size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        paint(&painter, image.rect(), mode, state);
        return image;
    }

private:
    Glyph glyph_;
    Tone tone_;
};

QFont font_of(const Cell& cell) {
    return cell.mono ? mono_font() : text_font(1, cell.strong);
}

int glyph_size() {
    return line_height() * 7 / 8;
}

QFont badge_font() {
    return text_font(0.82, true);
}

int badge_width(int number) {
    return std::max(line_height(), QFontMetrics(badge_font()).horizontalAdvance(QString::number(number)) + 6);
}

/// Takes the room that it used from `box`.
void take_badge(QPainter& painter, QRect& box, int number) {
    const QRectF badge(box.left(), box.top() + (box.height() - line_height()) / 2.0, badge_width(number),
                       line_height());
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().border);
    painter.drawRoundedRect(badge, 4, 4);
    painter.setFont(badge_font());
    painter.setPen(theme()[Tone::Normal]);
    painter.drawText(badge, Qt::AlignCenter, QString::number(number));
    painter.restore();
    box.setLeft(box.left() + badge_width(number) + kBadgeGap);
}

void highlight(QPainter& painter, const QRect& box, const QString& text, const QString& match) {
    if (const qsizetype start = text.indexOf(match); !match.isEmpty() && start >= 0) {
        const QFontMetrics metrics = painter.fontMetrics();
        painter.fillRect(box.left() + metrics.horizontalAdvance(text.left(start)), box.top() + 3,
                         metrics.horizontalAdvance(match), box.height() - 6,
                         translucent(theme()[Tone::Warning], 0.25F));
    }
}

}  // namespace

void draw_glyph(QPainter& painter, Glyph glyph, QPointF centre, double size, Tone tone) {
    const auto* shape =
        std::find_if(std::begin(kShapes), std::end(kShapes), [&](const Shape& each) { return each.glyph == glyph; });
    if (shape == std::end(kShapes)) {
        return;
    }
    QPainterPath path;
    for (const QPolygonF& line : shape->lines) {
        path.addPolygon(line);
    }
    path.addEllipse(shape->circle);
    const Theme& colours = theme();
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre - QPointF(size, size) / 2);
    painter.scale(size / kGrid, size / kGrid);
    painter.setPen(QPen(colours[tone], 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(shape->filled ? QBrush(colours[tone]) : QBrush());
    painter.drawPath(path);
    if (glyph == Glyph::Warning) {
        painter.setPen(QPen(colours.surface, 1.8, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(QPointF(8, 6), QPointF(8, 9));
        painter.drawPoint(QPointF(8, 11.8));
    }
    painter.restore();
}

QIcon icon_of(Glyph glyph, Tone tone) {
    return QIcon(new GlyphEngine(glyph, tone));
}

int width_of(const Cell& cell) {
    const int text = cell.text.isEmpty() ? 0 : QFontMetrics(font_of(cell)).horizontalAdvance(cell.text) + 2;
    const int glyph = cell.glyph == Glyph::None ? 0 : glyph_size() + (text > 0 ? kGlyphGap : 0);
    return (cell.badge == 0 ? 0 : badge_width(cell.badge) + kBadgeGap) + glyph + text;
}

void draw_cell(QPainter& painter, QRect box, const Cell& cell, Qt::Alignment alignment) {
    if (cell.share > 0) {
        const QRectF bar(box.left(), box.bottom() - 2, std::max(2.0, box.width() * cell.share), 2);
        painter.fillRect(bar, translucent(theme()[Tone::Accent], 0.6F));
    }
    if (alignment == Qt::AlignRight) {
        box.setLeft(std::max(box.left(), box.right() + 1 - width_of(cell)));
    }
    if (cell.badge != 0) {
        take_badge(painter, box, cell.badge);
    }
    if (cell.glyph != Glyph::None) {
        const int size = glyph_size();
        draw_glyph(painter, cell.glyph, {box.left() + size / 2.0, QRectF(box).center().y()}, size,
                   cell.glyph_tone == Tone::Normal ? cell.tone : cell.glyph_tone);
        box.setLeft(box.left() + size + kGlyphGap);
    }
    if (!cell.text.isEmpty() && box.width() > 0) {
        painter.setFont(font_of(cell));
        painter.setPen(theme()[cell.tone]);
        const QString shown =
            painter.fontMetrics().elidedText(cell.text, cell.is_path ? Qt::ElideLeft : Qt::ElideRight, box.width());
        highlight(painter, box, shown, cell.match);
        painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine, shown);
    }
}

void take_cell(QPainter& painter, QRect& box, const Cell& cell, Qt::Alignment side) {
    const int width = width_of(cell);
    if (width == 0) {
        return;
    }
    draw_cell(painter, box, cell, side);
    if (side == Qt::AlignRight) {
        box.setRight(box.right() - width - kCellGap);
    } else {
        box.setLeft(box.left() + width + kCellGap);
    }
}

}  // namespace aftertrace::viewer

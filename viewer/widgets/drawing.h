#pragma once

#include <QRect>

#include "models/look.h"

class QIcon;
class QPainter;

// Glyphs are drawn, not taken from a font, so they are sharp at any scale and the same on every machine.
namespace aftertrace::viewer {

void draw_glyph(QPainter& painter, Glyph glyph, QPointF centre, double size, Tone tone);
/// Follows the theme.
QIcon icon_of(Glyph glyph, Tone tone = Tone::Muted);

/// The width that a cell needs to be shown whole.
int width_of(const Cell& cell);
/// Elides what does not fit.
void draw_cell(QPainter& painter, QRect box, const Cell& cell, Qt::Alignment alignment = Qt::AlignLeft);
/// Draws a cell at the left or right edge of `box`, and takes the room that it used from it.
void take_cell(QPainter& painter, QRect& box, const Cell& cell, Qt::Alignment side = Qt::AlignLeft);

}  // namespace aftertrace::viewer

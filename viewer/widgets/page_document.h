#pragma once

#include <QRectF>

#include "pages/page.h"

class QPainter;
class QTextDocument;

// Text goes into a document through a cursor and never as HTML, and a link's address is only an index into its page.
namespace aftertrace::viewer {

/// Laying out a long page at once would stall the window, so each call adds one slice, which begins at a block. The
/// first empties the document. Returns where the next begins.
std::size_t fill_document(QTextDocument& document, const Page& page, std::size_t from = 0);

bool is_one_slice(const Page& page);

/// The backgrounds of code and diffs, to go under the text. `visible` is in the document's coordinates.
void paint_shading(QPainter& painter, const QTextDocument& document, const QRectF& visible);

/// The link that an anchor's address stands for; null if there is none.
const Link* link_at(const Page& page, const QString& address);

}  // namespace aftertrace::viewer

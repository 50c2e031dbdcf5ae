#include "widgets/page_view.h"

#include <QAbstractTextDocumentLayout>
#include <QContextMenuEvent>
#include <QPainter>
#include <QScrollBar>

#include "widgets/controls.h"
#include "widgets/page_document.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr int kMargin = 12;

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
    filling_.setSingleShot(true);
    filling_.callOnTimeout(this, &PageView::fill_slice);
}

void PageView::set_page(std::shared_ptr<const Page> page, bool keep_scroll) {
    const bool unchanged = page->blocks() == page_->blocks();
    page_ = std::move(page);
    const int position = keep_scroll ? verticalScrollBar()->value() : 0;
    if (unchanged) {
        verticalScrollBar()->setValue(position);
    } else {
        fill(position);
    }
}

void PageView::fit_text(int tallest) {
    document()->setDocumentMargin(8);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this, tallest](const QSizeF& size) { setFixedHeight(std::min(qRound(size.height()) + 1, tallest)); });
}

void PageView::fill(int position) {
    filled_ = 0;
    wanted_position_ = position;
    fill_slice();
}

void PageView::fill_slice() {
    const bool is_first = filled_ == 0;
    filled_ = fill_document(*document(), *page_, filled_);
    if (is_first) {
        setTextCursor(QTextCursor(document()));
    }
    if (is_first || wanted_position_ > 0) {
        verticalScrollBar()->setValue(wanted_position_);
        wanted_position_ = verticalScrollBar()->value() < wanted_position_ ? wanted_position_ : 0;
    }
    if (filled_ < page_->blocks().size()) {
        filling_.start(1);
    } else {
        filling_.stop();
    }
}

void PageView::follow(const QUrl& url) {
    const std::shared_ptr<const Page> page = page_;
    const Link* link = link_at(*page, url.path());
    if (link == nullptr) {
        return;
    }
    if (link->target) {
        Q_EMIT followed(link->target);
    } else {
        Q_EMIT copied(text_of(link->copy));
    }
}

void PageView::paintEvent(QPaintEvent* event) {
    const int top = verticalScrollBar()->value();
    QPainter painter(viewport());
    painter.translate(0, -top);
    paint_shading(painter, *document(), viewport()->rect().translated(0, top));
    painter.end();
    QTextBrowser::paintEvent(event);
}

void PageView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        fill(verticalScrollBar()->value());
    }
}

void PageView::contextMenuEvent(QContextMenuEvent* event) {
    // The stock menu offers to copy a link's address, which here means nothing. The window shows its own.
    event->ignore();
}

}  // namespace aftertrace::viewer

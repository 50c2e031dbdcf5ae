#pragma once

#include <QPlainTextEdit>

#include "pages/listing.h"

namespace aftertrace::viewer {

/// Shows a diff or a blame, unwrapped and with line numbers. Only the file's own lines are in the document, so that
/// they alone are copied. The bands between them are painted over empty lines.
class ListingView : public QPlainTextEdit {
    Q_OBJECT
public:
    explicit ListingView(const QString& name);

    const Listing& listing() const { return *listing_; }
    void set_listing(std::shared_ptr<const Listing> listing, bool keep_scroll);
    /// Scrolls to the first lines that a call wrote, if there are any.
    void show_focus(const Focus& target);

Q_SIGNALS:
    /// By a click on a reason, or Enter on it.
    void open_requested(const aftertrace::viewer::Focus& target);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    using OnLine = std::function<void(const ListingLine& line, const QTextBlock& block, const QRect& box)>;

    void for_each_line_in_view(const OnLine& on_line) const;
    const ListingLine* band_at(const QTextCursor& cursor) const;
    void paint_gutter();
    void place_gutter();

    std::shared_ptr<const Listing> listing_ = std::make_shared<Listing>();
    QWidget* gutter_ = new QWidget(this);
    int number_width_ = 0;
};

}  // namespace aftertrace::viewer

#pragma once

#include <QTextBrowser>
#include <QTimer>
#include <memory>

#include "pages/page.h"

namespace aftertrace::viewer {

/// Shows a Page.
class PageView : public QTextBrowser {
    Q_OBJECT
public:
    explicit PageView(const QString& name);

    /// With `keep_scroll`, the scroll position stays, as when the same thing is shown with newer data.
    void set_page(std::shared_ptr<const Page> page, bool keep_scroll);
    /// Makes it as tall as its text, up to a height.
    void fit_text(int tallest = QWIDGETSIZE_MAX);

    QVariant loadResource(int /*type*/, const QUrl& /*name*/) override { return {}; }

Q_SIGNALS:
    void followed(const aftertrace::viewer::Focus& target);
    void copied(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    /// From the start. It scrolls to `position` once there is that much.
    void fill(int position);
    void fill_slice();
    void follow(const QUrl& url);

    std::shared_ptr<const Page> page_ = std::make_shared<Page>();
    std::size_t filled_ = 0;  ///< of its blocks
    int wanted_position_ = 0;
    QTimer filling_;
};

}  // namespace aftertrace::viewer

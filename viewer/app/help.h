#pragma once

class QWidget;

namespace aftertrace::viewer {

/// The keys, and the timeline's marks as they are drawn. It deletes itself when it closes.
void open_help(QWidget* window);

}  // namespace aftertrace::viewer
